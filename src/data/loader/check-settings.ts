// No setting is ignored: one that cannot act is refused.
import type { AugmentSettings } from '../../audio/augment.js';
import { SonorantError } from '../../core/errors.js';
import { splitNames } from '../../core/text/text.js';
import { SETTING_RULES } from '../../features/settings/setting-rules.js';
import {
  BATCH_SETTINGS,
  SETTING_KINDS,
  type BatchSettings,
  type SettingName as Name,
} from './batch-settings.js';

const namesIn = (group: keyof typeof BATCH_SETTINGS): Name[] => Object.keys(BATCH_SETTINGS[group]) as Name[];

/** The feature settings that are not also settings of batches, as `seed` is. */
export const FEATURE_CHANGES = (Object.keys(SETTING_RULES) as Name[]).filter(
  (name) => !SETTING_KINDS.has(name),
);

const TEXT: Name[] = ['transcripts', 'tts', 'prompts'];
const SCALING: Name[] = ['scale', 'scaleSample', 'saveScaler', 'scaler'];
const CUTTING: Name[] = ['crop', 'margin', 'sentences', 'singleFrames'];

/** Settings that do nothing without one of some others. */
const NEEDS: readonly (readonly [readonly Name[], readonly Name[]])[] = [
  [['withCopies'], ['subset']],
  [['skipMissing'], ['subset', 'tokens']],
  [['skipLabels', 'trimLastFrame'], ['tokens']],
  [['minSentence'], ['sentences']],
  [FEATURE_CHANGES, ['preset', 'featureConfig']],
  [['vocabularies'], ['labels']],
  [['saveVocabularies'], ['labels', 'alignments', 'transcripts', 'tts']],
  [['labelEncoding'], ['labels', 'alignments']],
  [
    ['tier', 'frameRate'],
    ['alignments', 'tokens'],
  ],
  [['skipUnaligned', 'frameVocabulary'], ['alignments']],
  [['textVocabulary'], TEXT],
  [
    ['textUnits', 'lowercase', 'unicodeForm'],
    ['transcripts', 'tts'],
  ],
  [['scaleSample'], ['scale', 'tts']],
  [['saveScaler'], ['scale']],
  [['contextPad'], ['left', 'right']],
  [['cropAt'], ['crop']],
  [['secondLabel'], ['pairs']],
  [
    ['partners', 'tooFew'],
    ['pairs', 'triplets'],
  ],
  [['different', 'differentWarp', 'sameSpeakerShare', 'stack', 'pairedTokens'], ['wordPairs']],
  [['reduction', 'paddedTargets', 'saveTtsSetup'], ['tts']],
  [['ttsSetup'], ['tts', 'prompts']],
  [['promptLength'], ['prompts']],
  [['prompts'], ['ttsSetup', 'textVocabulary']],
];

/** Each setting on the left excludes each on the right. */
const CLASHES: readonly (readonly [readonly Name[], readonly Name[]])[] = [
  [['scale'], ['scaler']],
  [['singleFrames'], ['crop', 'specAugment']],
  [['endless'], ['epochs']],
  [['pairs'], ['triplets']],
  [
    ['pairs', 'triplets'],
    ['labels', 'transcripts', 'tts', 'alignedPairs'],
  ],
  [['alignedPairs'], ['specAugment', 'tts']],
  [['transcripts', 'tts'], CUTTING],
  [['tts'], ['scale', 'scaler', 'left', 'right', 'specAugment', 'arrays', 'layout', 'lengthMultiple']],
  [
    ['ttsSetup', 'textVocabulary'],
    ['lowercase', 'unicodeForm'],
  ],
  [['ttsSetup'], ['textVocabulary', 'scaleSample']],
];

const TOKENS: Name[] = [
  'subset',
  'skipMissing',
  'arrays',
  'tokens',
  'skipLabels',
  'trimLastFrame',
  'tier',
  'frameRate',
];

/** Kinds of batch that take only these settings, and those of which batches. */
const TAKES_ONLY: Partial<Record<Name, readonly Name[]>> = {
  wordPairs: [
    ...TOKENS,
    ...SCALING,
    ...namesIn('Word pairs from `sonorant pairs`:'),
    ...(['left', 'right', 'contextPad', 'batchSize', 'order', 'last', 'seed'] as const),
  ],
  prompts: ['prompts', 'promptLength', 'ttsSetup', 'textVocabulary', 'batchSize'],
};

const FOR_A_CORPUS: Name[] = namesIn('From a corpus, in place of a store:');
const FOR_A_STORE: Name[] = ['arrays', 'untimed', 'withCopies', 'singleFrames', 'alignedPairs', 'wordPairs'];

export const flagOf = (name: string): string =>
  `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** The effects of a list such as `noise,reverb`, each with its defaults. */
export const effectsNamed = (text: string): AugmentSettings =>
  Object.fromEntries(splitNames(text).map((name) => [name, {}]));

export function refuseSetting(problem: string, remedy: string): never {
  throw new SonorantError('bad-option', { problem, remedy });
}

export function checkSettings(settings: BatchSettings, fromStore: boolean): void {
  const has = (name: Name): boolean => settings[name] !== undefined && settings[name] !== false;
  const refusePair = (...names: Name[]): never =>
    refuseSetting(`${names.map(flagOf).join(' and ')} do not go together.`, 'Give one of them.');

  const stray = (fromStore ? [...FOR_A_CORPUS, ...FEATURE_CHANGES] : FOR_A_STORE).find(has);
  if (stray)
    refuseSetting(
      `${flagOf(stray)} is for a ${fromStore ? 'corpus' : 'store'}.`,
      'Give one, or leave it out.',
    );
  for (const [kind, taken] of Object.entries(TAKES_ONLY) as [Name, Name[]][]) {
    const allowed = new Set([...taken, ...namesIn('Which batches:')]);
    const other = has(kind) && [...SETTING_KINDS.keys()].find((name) => has(name) && !allowed.has(name));
    if (other) refuseSetting(`${flagOf(other)} does not apply to ${flagOf(kind)}.`, 'Leave it out.');
  }
  for (const [names, needed] of NEEDS) {
    const name = names.find(has);
    if (!name || needed.some(has)) continue;
    refuseSetting(
      `${flagOf(name)} does nothing alone.`,
      `Add ${needed.map(flagOf).join(' or ')}, or leave it out.`,
    );
  }
  for (const sides of CLASHES) {
    const [first, second] = sides.map((names) => names.find(has));
    if (first && second) refusePair(first, second);
  }
}
