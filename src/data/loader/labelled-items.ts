// The labels and text that settings add to items.
import { files } from '../../core/platform.js';
import { findColumn } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { warn } from '../../core/work/work.js';
import { readAlignments } from '../../corpus/alignments/read-alignments.js';
import type { CorpusOptions } from '../../corpus/corpus.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import { escapeId } from '../../store/formats/escape-id.js';
import type { Items } from '../items/items.js';
import { loadLabelVocabulary, saveLabelVocabulary } from '../items/label-vocabulary.js';
import { frameLabelItems } from '../steps/frame-label-items.js';
import { labelItems } from '../steps/label-items.js';
import { loadCharacterVocabulary, saveCharacterVocabulary } from '../tts/character-file.js';
import { fitUnitVocabulary, type CharacterVocabulary } from '../tts/characters.js';
import { checkTexts, textsIn, transcriptItems } from '../tts/transcripts.js';
import { transcribedItems } from '../tts/tts-items.js';
import type { TtsSetup } from '../tts/tts-setup.js';
import type { BatchSettings } from './batch-settings.js';
import { refuseSetting } from './check-settings.js';
import type { WholeCorpus } from './vocabularies.js';

export async function withLabels(
  items: Items,
  whole: WholeCorpus,
  settings: BatchSettings,
  options: CorpusOptions,
): Promise<Items> {
  const { labels = [], vocabularies, labelEncoding: encoding = 'int64' } = settings;
  if (vocabularies && vocabularies.length !== labels.length) {
    const counts = `${counted(vocabularies.length, 'vocabulary', 'vocabularies')} for ${counted(labels.length, 'column')}`;
    refuseSetting(`There are ${counts}.`, 'Give one for each of `labels`.');
  }
  for (const [i, column] of labels.entries()) {
    const vocabulary = vocabularies
      ? loadLabelVocabulary(vocabularies[i], options)
      : await whole.labels(column);
    if (
      namedColumn(items.table(), column).name === 'text' &&
      vocabulary.labels.some((label) => label.includes(' '))
    ) {
      warn(
        options,
        '`labels` makes each whole sentence a class. For a code for each character, pass `transcripts`.',
      );
    }
    items = labelItems(items, column, { vocabulary, encoding });
  }
  return items;
}

export async function withFrameLabels(
  items: Items,
  settings: BatchSettings,
  options: CorpusOptions,
): Promise<Items> {
  const {
    alignments,
    tier,
    skipUnaligned,
    frameRate,
    frameVocabulary,
    labelEncoding: encoding = 'int64',
  } = settings;
  if (alignments === undefined) return items;
  const vocabulary =
    frameVocabulary === undefined ? undefined : loadLabelVocabulary(frameVocabulary, options);
  const labelling = { tier, skipUnaligned, frameRate, vocabulary, encoding, onEvent: options.onEvent };
  return frameLabelItems(items, await readAlignments(alignments, options), labelling);
}

async function textVocabularyOf(whole: WholeCorpus, settings: BatchSettings): Promise<CharacterVocabulary> {
  const {
    transcripts = 'text',
    textVocabulary,
    textUnits = 'characters',
    unicodeForm: form,
    lowercase,
  } = settings;
  if (textVocabulary !== undefined) return loadCharacterVocabulary(textVocabulary);
  const columns = await whole.columns(transcripts);
  function* texts(): Generator<string> {
    for (const column of columns) yield* textsIn(column);
  }
  return fitUnitVocabulary(texts(), { form, lowercase }, textUnits);
}

export async function withTranscripts(
  items: Items,
  whole: WholeCorpus,
  settings: BatchSettings,
): Promise<Items> {
  const { transcripts: column, textUnits: units } = settings;
  if (column === undefined) return items;
  return transcriptItems(items, { column, units, vocabulary: await textVocabularyOf(whole, settings) });
}

/** As `ttsItems` gives them. A padded data set has its text and speakers already. */
export async function withTtsInputs(
  items: Items,
  whole: WholeCorpus,
  settings: BatchSettings,
  setup?: TtsSetup,
): Promise<Items> {
  if (items.arrays.mel) return items;
  const { transcripts = 'text', textUnits = 'characters' } = settings;
  const characters = setup?.characters ?? (await textVocabularyOf(whole, settings));
  checkTexts(items, transcripts, characters, textUnits);
  const transcribed = transcribedItems(items, transcripts, characters, textUnits);
  const hasSpeakers = setup ? setup.speakers : findColumn(items.table(), 'speaker')?.bytes.length;
  if (!hasSpeakers || items.arrays.speaker) return transcribed;
  return labelItems(transcribed, 'speaker', {
    vocabulary: setup?.speakers ?? (await whole.labels('speaker')),
  });
}

export function saveVocabularies(folder: string, { arrays }: Items): void {
  files().makeFolder(folder);
  for (const [name, { vocabulary }] of Object.entries(arrays)) {
    if (!vocabulary) continue;
    const path = files().path.join(folder, `${escapeId(name, 'flat')}.json`);
    if ('paddingId' in vocabulary) saveCharacterVocabulary(path, vocabulary as CharacterVocabulary);
    else saveLabelVocabulary(path, vocabulary);
  }
}
