import { Option, type Command } from 'commander';
import { SonorantError } from '../../../core/errors.js';
import { writeAll } from '../../../core/io/files.js';
import { files } from '../../../core/platform.js';
import { counted, formatDuration } from '../../../core/text/text.js';
import type { WorkOptions } from '../../../core/work/work.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { enrollCorpora } from '../../../speakers/batch/enroll-corpora.js';
import type { Speaker } from '../../../speakers/gallery/speaker.js';
import { createSpeakersOutput, loadSpeakers, speakerParts } from '../../../speakers/gallery/speaker-file.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag } from '../../flags/flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';
import { addEncoderFlags, detectorFlag, modelFlag, recogniserOf } from '../../flags/recogniser-flags.js';
import { reportWarnings } from '../../flags/recording-flags.js';
import { findSpeaker, speakersFlag, speakersOf, type SpeakerFlags } from '../../flags/speaker-flags.js';
import { threadsFlag, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags extends SpeakerFlags, CorpusFlags, Pick<WorkFlags, 'threads'>, JsonFlag {
  readonly speaker?: string;
  readonly replace?: boolean;
  readonly remove?: string;
  readonly skipBad?: boolean;
}

async function changed(
  paths: readonly string[],
  flags: Flags,
  work: WorkOptions,
): Promise<[Speaker[], Speaker[]]> {
  if ((flags.remove === undefined) === (paths.length === 0)) {
    throw new SonorantError('bad-option', {
      problem: paths.length === 0 ? 'There are no recordings.' : '--remove takes no recordings.',
      remedy: 'Give recordings to enroll from, or --remove with a name.',
    });
  }
  if (flags.remove !== undefined) {
    const before = loadSpeakers(flags.speakers);
    const gone = findSpeaker(before, flags.remove, flags);
    return [before.filter((speaker) => speaker !== gone), []];
  }
  const recogniser = await recogniserOf(flags, work);
  const before = files().stat(flags.speakers)?.size ? speakersOf(flags, recogniser) : [];
  const corpora = [];
  for (const path of paths) corpora.push(await readCorpus(path, { ...corpusOptionsOf(flags), ...work }));
  const { speaker, replace, skipBad } = flags;
  const after = await enrollCorpora(recogniser, before, corpora, { speaker, replace, skipBad, ...work });
  const unchanged = new Set(before);
  return [after, after.filter((one) => !unchanged.has(one))];
}

export function define(command: Command): void {
  command
    .argument('[recordings...]', 'audio files, or a corpus that names its speakers')
    .option('--speaker <name>', 'who all the recordings are of')
    .addOption(modelFlag())
    .addOption(detectorFlag())
    .addOption(speakersFlag())
    .option('--replace', 'forget the earlier recordings of these speakers, instead of adding to them')
    .addOption(new Option('--remove <name>', 'remove a speaker').conflicts(['speaker', 'replace']))
    .option('--skip-bad', 'leave out bad files, instead of failing')
    .addOption(threadsFlag())
    .addOption(jsonFlag());
  addCorpusFlags(addEncoderFlags(command)).action(async (paths: string[], flags: Flags) => {
    const [all, enrolled] = await withWork({ threads: flags.threads }, async (work) => {
      const output = createSpeakersOutput(flags.speakers);
      try {
        const result = await changed(paths, flags, work);
        writeAll(output, speakerParts(result[0]));
        for (const { warnings, warningCodes = [] } of result[1])
          reportWarnings({ warnings, warningCodes }, work);
        return result;
      } finally {
        output.abort();
      }
    });
    const listed = enrolled.map(({ name, recordings, speechSeconds, warnings, warningCodes }) => ({
      name,
      recordings: recordings.length,
      speechSeconds,
      warnings,
      warningCodes,
    }));
    printResult(
      flags,
      { file: flags.speakers, speakers: all.length, enrolled: listed, removed: flags.remove },
      () => [
        ...alignColumns(
          listed.map(({ name, recordings, speechSeconds }) => [
            name,
            counted(recordings, 'recording'),
            `${formatDuration(speechSeconds)} of speech`,
          ]),
        ),
        ...(flags.remove === undefined ? [] : [`Removed ${flags.remove}.`]),
        `${flags.speakers} holds ${counted(all.length, 'speaker')}.`,
      ],
    );
  });
  addExamples(command, {
    'sonorant enroll --speaker anna anna-1.wav anna-2.wav':
      'Enroll one person with the starter model, or add recordings of her',
    'sonorant enroll team/ --model results --speakers team.safetensors':
      'Enroll a subfolder for each person, with your own model',
    'sonorant enroll --remove anna': 'Remove a speaker and all that was kept of her recordings',
  });
}
