import { InvalidArgumentError, Option, type Command } from 'commander';
import type { CorpusOptions, TimeAxis } from '../../corpus/corpus.js';
import type { WorkOptions } from '../../core/work/work.js';
import { encodingFlag, realNumber, wholeNumber } from './flags.js';

export type CorpusFlags = Omit<CorpusOptions, keyof WorkOptions>;

function prefixes(text: string): CorpusOptions['replacePrefix'] {
  const at = text.lastIndexOf('=');
  if (at < 0) throw new InvalidArgumentError('Give OLD=NEW, such as /old/corpus=/new/corpus.');
  return { from: text.slice(0, at), to: text.slice(at + 1) };
}

function timeAxis(text: string): TimeAxis {
  if (text === 'first' || text === '0') return 'first';
  if (text === 'last' || text === '1' || text === '-1') return 'last';
  throw new InvalidArgumentError('Give first (frames × dimensions) or last (dimensions × frames).');
}

function channelChoice(text: string): CorpusOptions['channel'] {
  if (text === 'mix') return text;
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a channel counted from 0, or mix.');
}

export function channelFlag(): Option {
  const help = 'read one channel, from 0, or their mean, where no manifest names one';
  return new Option('--channel <n|mix>', help).argParser(channelChoice);
}

export function salvageFlag(): Option {
  return new Option('--salvage', 'read what is left of a damaged recording');
}

/** Adds the flags of every command that reads a corpus, apart from any that the command already has. */
export function addCorpusFlags(command: Command): Command {
  const options = [
    new Option('--pattern <pattern>', 'columns from each path, such as "{label}_{speaker}_*" or "{label}/*"'),
    new Option('--root <folder>', 'where the audio of a moved corpus is'),
    new Option('--replace-prefix <old=new>', 'change the start of every path').argParser(prefixes),
    new Option('--allow-commands', 'run the shell commands of a wav.scp that you trust'),
    encodingFlag(),
    channelFlag(),
    salvageFlag(),
    new Option(
      '--max-overrun <seconds>',
      'cut segments that overrun their recording by this much (default: 0.01; Kaldi: 0.5)',
    ).argParser(realNumber),
    new Option('--time-axis <first|last>', '.npy files are features, with time on this axis').argParser(
      timeAxis,
    ),
    new Option('--npy-rate <hertz>', '.npy files are waveforms at this sample rate').argParser(
      wholeNumber(1),
    ),
  ];
  for (const option of options) {
    const isTaken = command.options.some(({ long }) => long === option.long);
    if (!isTaken) command.addOption(option.helpGroup('Reading a corpus:'));
  }
  return command;
}

/** The options of `readCorpus` that the flags give. Spread the work options in to see its notes. */
export function corpusOptionsOf(flags: CorpusFlags): CorpusOptions {
  const { pattern, root, replacePrefix, allowCommands, encoding } = flags;
  const { channel, salvage, maxOverrun, timeAxis, npyRate } = flags;
  return {
    pattern,
    root,
    replacePrefix,
    allowCommands,
    encoding,
    channel,
    salvage,
    maxOverrun,
    timeAxis,
    npyRate,
  };
}
