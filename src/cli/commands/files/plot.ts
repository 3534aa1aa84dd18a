import { Option, type Command } from 'commander';
import { readAudio } from '../../../audio/read-audio.js';
import { files } from '../../../core/platform.js';
import { readTurns } from '../../../corpus/turns/read-turns.js';
import { evaluateTrials } from '../../../evaluation/rates/evaluate.js';
import { labelScores } from '../../../evaluation/trials/label-scores.js';
import { readScores } from '../../../evaluation/trials/read-trials.js';
import { FEATURE_PRESETS, type FeaturePreset } from '../../../features/settings/presets.js';
import { DTW_DISTANCES, type DtwOptions } from '../../../numeric/dtw-input.js';
import { dtw, frameDistances } from '../../../numeric/dtw.js';
import type { PlotOptions } from '../../../plots/chart.js';
import { plotAlignment, plotAttention } from '../../../plots/plot-alignment.js';
import { plotDet } from '../../../plots/plot-det.js';
import { plotFeatures, plotSpectrogram } from '../../../plots/plot-features.js';
import { plotTurns, type TurnsPlotOptions } from '../../../plots/plot-turns.js';
import { plotFormatOf, writePlot } from '../../../plots/write-plot.js';
import { isStore } from '../../../store/description.js';
import {
  addExamples,
  encodingFlag,
  jsonFlag,
  realNumber,
  textOptionsOf,
  wholeNumber,
} from '../../flags/flags.js';
import { addKeyFlags, readKey, type KeyFlags } from '../../flags/key-flags.js';
import {
  readFileMatrix,
  readNpyMatrix,
  readStoreItem,
  type MatrixFlags,
  type PlotInput,
} from '../../plot-input.js';
import { printResult, type JsonFlag } from '../../print.js';
import { channelFlag, salvageFlag } from '../../flags/corpus-flags.js';
import { progressDisplay } from '../../progress.js';

interface PlotFlags extends PlotOptions, JsonFlag {
  readonly out: string;
}

/** Adds the flags of every plot, and an action that writes what `draw` makes of the arguments. */
function drawWith<Flags>(
  command: Command,
  draw: (inputs: string[], flags: Flags & PlotFlags) => string | Promise<string>,
): void {
  command
    .requiredOption('--out <file>', 'the .svg or .png file to write')
    .option('--title <text>', 'a heading')
    .option('--width <pixels>', 'of the SVG; a PNG has twice as many', wholeNumber())
    .option('--height <pixels>', 'likewise', wholeNumber())
    .addOption(jsonFlag())
    .action(async () => {
      const flags = command.opts<Flags & PlotFlags>();
      const format = plotFormatOf(flags.out);
      await writePlot(flags.out, await draw(command.args, flags));
      printResult(flags, { out: flags.out, format }, () => [`Wrote ${flags.out}`]);
    });
}

function addMatrixFlags(command: Command, preset: FeaturePreset): Command {
  return command
    .addOption(
      new Option('--preset <name>', 'the features of a recording').choices(FEATURE_PRESETS).default(preset),
    )
    .addOption(channelFlag())
    .addOption(salvageFlag())
    .option('--array <name>', 'the array of a store (default: features)')
    .option('--transpose', 'a .npy file is dimensions × frames');
}

function defineSpectrogram(command: Command): void {
  command
    .description('Draw the spectrogram of a recording, with its speech marked.')
    .argument('<audio>', 'a recording')
    .option('--start <seconds>', 'where to begin', realNumber)
    .option('--end <seconds>', 'where to stop', realNumber)
    .option('--channel <n>', 'one channel, from 0 (default: their mean)', wholeNumber())
    .addOption(salvageFlag())
    .option('--no-detect-speech', 'leave out the speech mask');
  drawWith<{ start?: number; end?: number; channel?: number; salvage?: boolean; detectSpeech: boolean }>(
    command,
    async ([path], flags) => {
      const audio = await readAudio(path, {
        start: flags.start,
        end: flags.end,
        channel: flags.channel ?? 'mix',
        salvage: flags.salvage,
        onEvent: progressDisplay().onEvent,
      });
      return plotSpectrogram(audio, {
        title: files().path.basename(path),
        ...flags,
        detectSpeech: flags.detectSpeech,
      });
    },
  );
}

function defineFeatures(command: Command): void {
  command
    .description('Draw a feature matrix.')
    .argument('<input>', 'a store, a .npy file of frames × dimensions, or a recording')
    .option('--id <id>', 'the item of a store')
    .option('--log', 'draw logarithms, which suits powers such as librosa-mel')
    .option('--standardise', 'scale each dimension alike, which suits cepstra');
  drawWith<MatrixFlags & { id?: string }>(addMatrixFlags(command, 'kaldi-fbank'), async ([path], flags) => {
    const input = isStore(path)
      ? readStoreItem(path, flags.id, flags.array)
      : await readFileMatrix(path, flags);
    return plotFeatures(input.matrix, {
      title: input.name,
      ...flags,
      speech: input.speech,
      timing: input.timing,
    });
  });
}

function defineDtw(command: Command): void {
  command
    .description('Align two sequences by DTW, and draw the path over their distances.')
    .argument('<first>', 'a recording, a .npy file, or with --store an id')
    .argument('<second>', 'likewise')
    .option('--store <store>', 'where the two ids are')
    .addOption(new Option('--distance <name>', 'between frames').choices(DTW_DISTANCES).default('cosine'))
    .option('--band <frames>', 'keep the path this near the diagonal', wholeNumber());
  drawWith<MatrixFlags & DtwOptions & { store?: string }>(
    addMatrixFlags(command, 'kaldi-mfcc'),
    async (inputs, flags) => {
      const read = async (input: string): Promise<PlotInput> =>
        flags.store === undefined
          ? readFileMatrix(input, flags)
          : readStoreItem(flags.store, input, flags.array);
      const [first, second] = [await read(inputs[0]), await read(inputs[1])];
      const distances = frameDistances(first.matrix, second.matrix, flags);
      const alignment = dtw(first.matrix, second.matrix, flags);
      const title = `Mean ${flags.distance} distance along the path: ${alignment.normalisedCost.toPrecision(3)}`;
      return plotAlignment(distances, alignment, { title, ...flags, names: [first.name, second.name] });
    },
  );
}

function defineAttention(command: Command): void {
  command
    .description('Draw attention weights.')
    .argument('<weights>', 'a .npy file of decoder steps × encoder steps')
    .option('--transpose', 'the file is encoder steps × decoder steps')
    .option('--text <text>', 'the input, a character for each encoder step');
  drawWith<{ transpose?: boolean; text?: string }>(command, ([path], flags) =>
    plotAttention(readNpyMatrix(path, flags.transpose), { ...flags, symbols: flags.text && [...flags.text] }),
  );
}

function defineDet(command: Command): void {
  command
    .description('Draw the DET curve of each score file.')
    .argument('<scores...>', 'score files, as for eval')
    .option('--names <names>', 'for the legend, separated by commas (default: the paths)');
  drawWith<KeyFlags & { names?: string }>(addKeyFlags(command), async (paths, flags) => {
    const { onEvent } = progressDisplay();
    const key = await readKey(flags, { onEvent });
    const names = flags.names?.split(',') ?? [];
    const curves = paths.map((path, i) => {
      const trials = labelScores(readScores(path, { encoding: flags.encoding, onEvent }), key, {
        skipMissing: flags.skipMissing,
        onEvent,
      });
      return { name: names[i] ?? path, ...evaluateTrials(trials) };
    });
    return plotDet(curves, flags);
  });
}

function defineTurns(command: Command): void {
  command
    .description('Draw who spoke when, beside a reference if there is one.')
    .argument('<turns>', 'RTTM, JSON, CSV, TextGrid or WebVTT')
    .option('--reference <turns>', 'the true turns')
    .option('--recording <id>', 'which to draw, where there are several')
    .option('--start <seconds>', 'where to begin', realNumber)
    .option('--end <seconds>', 'where to stop', realNumber)
    .addOption(encodingFlag());
  drawWith<Omit<TurnsPlotOptions, 'reference'> & { reference?: string; encoding?: string }>(
    command,
    async ([path], flags) => {
      const text = textOptionsOf(flags);
      const reference = flags.reference === undefined ? undefined : await readTurns(flags.reference, text);
      return plotTurns(await readTurns(path, text), { ...flags, reference, onEvent: text.onEvent });
    },
  );
}

export function define(command: Command): void {
  defineSpectrogram(command.command('spectrogram'));
  defineFeatures(command.command('features'));
  defineDtw(command.command('dtw'));
  defineAttention(command.command('attention'));
  defineDet(command.command('det'));
  defineTurns(command.command('turns'));
  addExamples(command, {
    'sonorant plot spectrogram hello.wav --out hello.png': 'See what the speech detector keeps',
    'sonorant plot features store --id u001 --standardise --out u001.svg': 'Look at stored cepstra',
    'sonorant plot dtw seven-1.wav seven-2.wav --out path.png': 'Align two takes of a word',
    'sonorant plot attention weights.npy --text "hello." --out attention.png':
      'Check that a synthesiser aligns',
    'sonorant plot det a/scores.txt b/scores.txt --test test.csv --out det.svg': 'Compare two systems',
    'sonorant plot turns found.rttm --reference true.rttm --out turns.png': 'See who spoke when',
  });
}
