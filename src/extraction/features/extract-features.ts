import { checkChoice } from '../../core/options.js';
import type { WorkOptions } from '../../core/work/work.js';
import { type Corpus } from '../../corpus/corpus.js';
import { planFeatures } from '../../features/plan.js';
import { FEATURE_PRESETS, featureSettings, type FeaturePreset } from '../../features/settings/presets.js';
import { refuseSettings } from '../../features/settings/setting-rules.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { buildStore, type BuiltStore, type SkippedItem } from '../../store/build-store.js';
import { referenceTo } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';
import { planCopies, type AugmentedCopies } from './augmented-copies.js';
import { planExtraction, type Extraction } from './extraction-plan.js';
import { extractionSize } from './extraction-size.js';
import { withGroupMoments } from './group-moments.js';
import { storePrecomputed } from './precomputed.js';
import { audioWarningsOf, warnOfTallies } from './tallies.js';

export interface ExtractFeaturesOptions extends WorkOptions {
  /** Required for audio. Leave it out for a corpus of precomputed features. */
  readonly settings?: FeatureSettings | FeaturePreset;
  /** Of the features. `float32` by default. */
  readonly dtype?: 'float32' | 'float16';
  /** Leaves out bad files and records them, instead of failing. */
  readonly skipBad?: boolean;
  /** Masks to use in place of the detector's, by id: this store's array `speech`, or else its default one. */
  readonly speechMasks?: Store;
  /** Copy n of an utterance has the id `ID~n`. The columns `original` and `copy` (0 for none) name them. */
  readonly augment?: AugmentedCopies;
}

export interface ExtractedFeatures {
  /** Open: close it when done. */
  readonly store: Store;
  /** Items computed now, and items kept from an earlier extraction. */
  readonly computed: number;
  readonly reused: number;
  readonly skipped: readonly SkippedItem[];
  /** All frames of the items, before `speechOnly` drops any. */
  readonly frames: number;
  /** With a detector or supplied masks. */
  readonly speechFrames?: number;
  /** The counts of incomplete and salvaged files and of doubtful mixes, which also go to `onEvent`. */
  readonly audioWarnings: readonly string[];
}

async function extractFromAudio(
  corpus: Corpus,
  out: string,
  extraction: Extraction,
  work: WorkOptions,
): Promise<BuiltStore> {
  const { settings } = extraction;
  const { normalise, sampleRate } = settings;
  if (sampleRate !== null) planFeatures(settings, sampleRate); // refuses impossible settings before any work
  const size = await extractionSize(corpus, out, extraction, work);
  let plan = await planExtraction(corpus, { ...extraction, size }, work);
  if (normalise === 'speaker' || normalise === 'corpus')
    plan = await withGroupMoments(plan, corpus, out, normalise, work);
  const built = await buildStore(out, plan, work);
  warnOfTallies(built.tallies, settings, work);
  return built;
}

async function buildFeatures(
  corpus: Corpus,
  out: string,
  options: ExtractFeaturesOptions,
): Promise<BuiltStore> {
  const { settings, speechMasks, augment, skipBad } = options;
  const dtype = checkChoice('dtype', options.dtype ?? 'float32', ['float32', 'float16']);
  if (corpus.timeAxis) {
    if (!settings && !speechMasks && !augment) return storePrecomputed(corpus, out, { ...options, dtype });
    refuseSettings(
      `${corpus.source} lists precomputed features, which are stored as they are.`,
      'Give no preset, settings, masks or augmentation.',
    );
  }
  if (!settings)
    refuseSettings('No preset was chosen.', `Pass \`preset\` with one of: ${FEATURE_PRESETS.join(', ')}.`);
  const masks = speechMasks && referenceTo(speechMasks);
  const extraction = {
    settings: featureSettings(settings),
    dtype,
    masks,
    augment: await planCopies(augment),
    skipBad,
  };
  return extractFromAudio(corpus, out, extraction, options);
}

/**
 * Computes the features of a corpus into the store at `out`, in parallel, reusing the items of an earlier
 * extraction whose audio and settings are the same. The arrays are `features` (frames × dimensions) and, where
 * the settings make them, `linear`, `speech` (frames × 1) and `bandwidth` (1 × 1, in hertz).
 *
 * @example
 * ```ts
 * import { readCorpus } from 'sonorant/corpus';
 * import { extractFeatures } from 'sonorant/features';
 *
 * const { store } = await extractFeatures(await readCorpus('corpus.csv'), 'features', { settings: 'kaldi-mfcc' });
 * store.close();
 * ```
 */
export async function extractFeatures(
  corpus: Corpus,
  out: string,
  options: ExtractFeaturesOptions = {},
): Promise<ExtractedFeatures> {
  const { tallies, ...built } = await buildFeatures(corpus, out, options);
  return {
    ...built,
    frames: tallies.frames,
    speechFrames: tallies.speechFrames,
    audioWarnings: audioWarningsOf(tallies),
  };
}
