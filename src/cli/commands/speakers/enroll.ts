import { Option, type Command } from 'commander';
import { SonorantError } from '../../../core/errors.js';
import { counted, formatDuration } from '../../../core/text/text.js';
import type { WorkOptions } from '../../../core/work/work.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import type { Draft } from '../../../node/gallery/drafts.js';
import { galleryFile } from '../../../node/gallery/gallery-file.js';
import { galleryStore } from '../../../node/gallery/gallery-store.js';
import type { Enrollment } from '../../../node/gallery/gallery.js';
import { enrollmentOf } from '../../../node/gallery/heard-gallery.js';
import { removePerson, renamePerson, whenUnlocked } from '../../../node/gallery/people.js';
import { hearSpeakers } from '../../../speakers/batch/enroll-corpora.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag } from '../../flags/flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';
import { addEncoderFlags, detectorFlag, modelFlag, recogniserOf } from '../../flags/recogniser-flags.js';
import { reportWarnings } from '../../flags/recording-flags.js';
import {
  checkEnrolled,
  speakersFlag,
  withGalleryErrors,
  type SpeakerFlags,
} from '../../flags/speaker-flags.js';
import { threadsFlag, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags extends SpeakerFlags, CorpusFlags, Pick<WorkFlags, 'threads'>, JsonFlag {
  readonly speaker?: string;
  readonly replace?: boolean;
  readonly remove?: string;
  readonly rename?: string;
  readonly to?: string;
  readonly skipBad?: boolean;
}

interface Outcome {
  /** How many the file holds. */
  readonly speakers: number;
  readonly enrolled: readonly Enrollment[];
}

function checkJob(paths: readonly string[], { remove, rename, to }: Flags): void {
  const refuse = (problem: string, remedy: string): never => {
    throw new SonorantError('bad-option', { problem, remedy });
  };
  if ((rename === undefined) !== (to === undefined))
    refuse('Renaming needs two names.', 'Give --rename with the old one and --to with the new.');
  const edit = remove !== undefined ? '--remove' : rename !== undefined ? '--rename' : undefined;
  if ((edit === undefined) === (paths.length === 0))
    refuse(
      edit ? `${edit} takes no recordings.` : 'There are no recordings.',
      `Give recordings to enroll from, or ${edit ?? '--remove'} with a name.`,
    );
}

/** Removes or renames, which needs no model. */
async function edit(flags: Flags, work: WorkOptions): Promise<Outcome> {
  const { remove, rename = '', to = '' } = flags;
  checkEnrolled(flags);
  const file = galleryFile(flags.speakers);
  await whenUnlocked(
    () => (remove === undefined ? renamePerson(file, rename, to) : removePerson(file, remove)),
    work,
  );
  return { speakers: file.read(({ roster }) => roster.size), enrolled: [] };
}

/** Everyone is stored in one change at the end, so a failure changes nothing, and other writers wait only for that. */
async function enroll(paths: readonly string[], flags: Flags, work: WorkOptions): Promise<Outcome> {
  const { speaker, replace, skipBad } = flags;
  const recogniser = await recogniserOf(flags, work);
  const store = galleryStore(flags.speakers, recogniser);
  const before = store.count();
  const corpora = [];
  for (const path of paths) corpora.push(await readCorpus(path, { ...corpusOptionsOf(flags), ...work }));
  const drafts: Draft[] = [];
  for await (const { name, heard, isUnchecked } of hearSpeakers(recogniser, before, corpora, {
    speaker,
    skipBad,
    ...work,
  })) {
    const others = isUnchecked ? 'none' : drafts.filter(({ isNew }) => isNew).map((draft) => draft.speaker);
    drafts.push(store.draft(name, heard, { replace, others }));
  }
  const enrolled = (await whenUnlocked(() => store.commit(drafts), work)).map(enrollmentOf);
  for (const one of enrolled) reportWarnings(one, work);
  return { speakers: store.count(), enrolled };
}

async function run(paths: readonly string[], flags: Flags): Promise<void> {
  const { speakers: file, remove, rename, to } = flags;
  checkJob(paths, flags);
  const { speakers, enrolled } = await withWork({ threads: flags.threads, device: flags.device }, (work) =>
    withGalleryErrors(flags, () => (paths.length > 0 ? enroll(paths, flags, work) : edit(flags, work))),
  );
  const renamed = rename === undefined ? undefined : { from: rename, to };
  printResult(flags, { file, speakers, enrolled, removed: remove, renamed }, () => [
    ...alignColumns(
      enrolled.map(({ name, recordings, speechSeconds }) => [
        name,
        counted(recordings, 'recording'),
        `${formatDuration(speechSeconds)} of speech`,
      ]),
    ),
    ...(remove === undefined ? [] : [`Removed ${remove}.`]),
    ...(renamed ? [`Renamed ${rename} to ${to}.`] : []),
    `${file} holds ${counted(speakers, 'speaker')}.`,
  ]);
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
    .addOption(
      new Option('--rename <name>', 'give a speaker another name').conflicts([
        'speaker',
        'replace',
        'remove',
      ]),
    )
    .option('--to <name>', 'the new name')
    .option('--skip-bad', 'leave out bad files, instead of failing')
    .addOption(threadsFlag())
    .addOption(jsonFlag());
  addCorpusFlags(addEncoderFlags(command)).action(run);
  addExamples(command, {
    'sonorant enroll --speaker anna anna-1.wav anna-2.wav':
      'Enroll one person with the starter model, or add recordings of her',
    'sonorant enroll team/ --model results --speakers team.safetensors':
      'Enroll a subfolder for each person, with your own model',
    'sonorant enroll --remove anna': 'Remove a speaker and all that was kept of her recordings',
    'sonorant enroll --rename anna --to "Anna Berg"': 'Rename her',
    'sonorant info speakers.safetensors': 'List who is enrolled',
  });
}
