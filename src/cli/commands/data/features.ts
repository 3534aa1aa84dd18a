import { join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { readSettingsFile } from '../../../core/io/settings-file.js';
import { counted, formatCount } from '../../../core/text/text.js';
import type { WorkOptions } from '../../../core/work/work.js';
import type { Corpus } from '../../../corpus/corpus.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { featureSettings } from '../../../features/settings/presets.js';
import { refuseSettings } from '../../../features/settings/setting-rules.js';
import {
  extractFeatures,
  type ExtractedFeatures,
  type ExtractFeaturesOptions,
} from '../../../extraction/features/extract-features.js';
import { NODE_MODELS } from '../../../node/open-recogniser.js';
import { storeSpeechMasks } from '../../../speakers/batch/speech-masks.js';
import { resolveDetector } from '../../../speakers/recogniser/resolve-detector.js';
import { claimCacheFolder } from '../../../store/cache/cache-folder.js';
import { openStore } from '../../../store/open-store.js';
import type { Store } from '../../../store/store.js';
import type { FeatureSettings } from '../../../features/settings/settings.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addFeatureFlags, featureSettingsOf, type FeatureFlags } from '../../flags/feature-flags.js';
import { addExamples, jsonFlag, textOptionsOf, wholeNumber } from '../../flags/flags.js';
import { detectorFlag } from '../../flags/recogniser-flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { refuseGpu } from '../../flags/store-model-flags.js';
import { addWorkFlags, deviceFlag, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags extends CorpusFlags, FeatureFlags, WorkFlags, JsonFlag {
  readonly out: string;
  readonly dtype: 'float32' | 'float16';
  readonly skipBad?: boolean;
  readonly speechMasks?: string;
  readonly detector?: string;
  readonly copies?: number;
  readonly augment?: string;
}

async function copiesOf({
  copies,
  augment,
  seed,
  encoding,
}: Flags): Promise<ExtractFeaturesOptions['augment']> {
  if (copies === undefined) {
    if (augment)
      refuseSettings('--augment changes the copies, but none were asked for.', 'Pass --copies too.');
    return undefined;
  }
  if (augment === undefined) return { copies, seed, settings: { reverb: {}, channel: {}, noise: {} } };
  const { checkAugmentSettings } = await import('../../../audio/augment.js');
  return {
    copies,
    seed,
    settings: await readSettingsFile(augment, textOptionsOf({ encoding }), (z) =>
      z.unknown().transform(checkAugmentSettings),
    ),
  };
}

function print(flags: Flags, { store, ...counts }: ExtractedFeatures, settings: unknown): void {
  const { computed, reused, skipped, frames, speechFrames } = counts;
  const { rowShape, dtype } = store.array();
  const result = {
    store: flags.out,
    items: store.length,
    dimensions: rowShape.reduce((a, b) => a * b, 1),
    arrays: store.arrays,
    ...counts,
    settings,
  };
  printResult(flags, result, () => [
    `${flags.out}: ${counted(store.length, 'item')}, ${counted(frames, 'frame')} × ${rowShape.join(' × ')}, ${dtype}`,
    ...(speechFrames === undefined
      ? []
      : [`Speech: ${counted(speechFrames, 'frame')} (${Math.round((100 * speechFrames) / frames)}%)`]),
    `Computed ${formatCount(computed)}, reused ${formatCount(reused)}, skipped ${formatCount(skipped.length)}.`,
  ]);
}

/** The neural detector's masks stay in a cache beside the store, so that bringing it up to date does not find them again. */
async function masksOf(
  flags: Flags,
  corpus: Corpus,
  settings: FeatureSettings | undefined,
  work: WorkOptions,
): Promise<Store | undefined> {
  if (flags.speechMasks !== undefined) return openStore(flags.speechMasks);
  if (flags.detector === undefined) return undefined;
  if (!settings) refuseSettings('--detector needs a preset.', 'Pass --preset too.');
  const segmenter = await resolveDetector(flags.detector, NODE_MODELS, work);
  if (!segmenter) return undefined;
  const cache = `${resolve(flags.out)}.sonorant-cache`;
  const release = claimCacheFolder(cache);
  const recipe = { segmenter, settings, needsSpeech: false };
  const options = { ...work, skipBad: flags.skipBad };
  return (await storeSpeechMasks(corpus, join(cache, 'speech'), recipe, options).finally(release)).store;
}

async function run(path: string, flags: Flags): Promise<void> {
  const given = await featureSettingsOf(flags);
  const settings =
    given && flags.detector === 'energy' ? featureSettings(given, { detectSpeech: true }) : given;
  const augment = await copiesOf(flags);
  const { out, dtype, skipBad } = flags;
  if ((flags.detector ?? 'energy') === 'energy') refuseGpu(flags, path);
  const extracted = await withWork(flags, async (work) => {
    const corpus = await readCorpus(path, { ...corpusOptionsOf(flags), ...work });
    const speechMasks = await masksOf(flags, corpus, settings, work);
    return extractFeatures(corpus, out, { settings, dtype, skipBad, speechMasks, augment, ...work });
  });
  print(flags, extracted, settings);
}

export function define(command: Command): void {
  command
    .argument('<corpus>', 'a folder, an audio file or a manifest')
    .requiredOption('--out <store>', 'the store to write or bring up to date')
    .addOption(
      new Option('--dtype <type>', 'how to store the features')
        .choices(['float32', 'float16'])
        .default('float32'),
    )
    .option('--skip-bad', 'leave out bad files and record them, instead of failing')
    .option('--speech-masks <store>', "speech masks by id, in place of the detector's")
    .addOption(detectorFlag('as the preset says').conflicts('speechMasks'))
    .addOption(deviceFlag())
    .option('--copies <n>', 'augmented copies to add for each utterance', wholeNumber())
    .option('--augment <file>', 'their effects, as YAML or JSON (default: reverb, channel and noise)')
    .addOption(jsonFlag())
    .action(run);
  addCorpusFlags(addFeatureFlags(addWorkFlags(command)));
  addExamples(command, {
    'sonorant features recordings/ --preset kaldi-mfcc --out mfcc': "Kaldi's 13 cepstra",
    'sonorant features corpus.csv --preset kaldi-fbank --bands 80 --sample-rate 16000 --out fbank':
      '80 log-mel bands, whatever the rate of each file',
    'sonorant features corpus.csv --config features.yaml --normalise speaker --out features':
      'Settings from a file, with one more change',
    'sonorant features arrays.csv --time-axis last --out features': 'Gather precomputed .npy features',
  });
}
