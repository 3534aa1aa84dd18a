import { workOf } from '../../core/work/work.js';
import type { CorpusOptions } from '../../corpus/corpus.js';
import { readCorpus } from '../../corpus/read-corpus.js';
import { featureSettings } from '../../features/settings/presets.js';
import { readFeatureSettings } from '../../features/settings/read-settings.js';
import { SETTING_RULES } from '../../features/settings/setting-rules.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { isStore } from '../../store/description.js';
import { openStore } from '../../store/open-store.js';
import { corpusItems } from '../items/corpus-items.js';
import type { Items } from '../items/items.js';
import { storeItems } from '../items/store-items.js';
import { augmentItems, featureItems } from '../steps/waveform-steps.js';
import { isPaddedTts, openPaddedTtsItems } from '../tts/padded-items.js';
import { noLinearSpectrum } from '../tts/tts-items.js';
import type { BatchSettings } from './batch-settings.js';
import { FEATURE_CHANGES, refuseSetting } from './check-settings.js';

/** The features to compute from a corpus, as `sonorant features` would read the same flags. */
export async function featuresOf(
  settings: BatchSettings,
  options: CorpusOptions,
): Promise<FeatureSettings | undefined> {
  const { preset, featureConfig, sampleRate, seed } = settings;
  const base = featureConfig
    ? await readFeatureSettings(featureConfig, { ...options, preset })
    : preset && featureSettings(preset);
  if (!base) return undefined;
  // With no rate of their own, the features take that of the waveforms, which are already resampled.
  const given = { ...settings, sampleRate: base.sampleRate === null ? undefined : sampleRate };
  const changes = ([...FEATURE_CHANGES, 'sampleRate'] as (keyof FeatureSettings)[]).flatMap((name) =>
    given[name] === undefined
      ? []
      : [[name, SETTING_RULES[name].nullable && given[name] === 'none' ? null : given[name]]],
  );
  const changed = featureSettings(base, Object.fromEntries(changes) as Partial<FeatureSettings>);
  return changed.dither > 0 && seed !== undefined ? featureSettings(changed, { seed }) : changed;
}

async function fromCorpus(path: string, settings: BatchSettings, options: CorpusOptions): Promise<Items> {
  const { sampleRate, channel, augment, seed } = settings;
  const features = await featuresOf(settings, options);
  if (channel !== undefined && !/^(\d+|mix|all)$/.test(channel)) {
    refuseSetting(`\`channel\` is "${channel}".`, 'Give a number from 0, mix or all.');
  }
  if (features?.normalise === 'speaker' || features?.normalise === 'corpus') {
    refuseSetting(
      `Features that are computed for each batch cannot be normalised by ${features.normalise}.`,
      'Run `extractFeatures` first, or pass `scale` or `normalise: "utterance"`.',
    );
  }
  let items = await corpusItems(await readCorpus(path, options), {
    ...workOf(options),
    sampleRate: sampleRate === 'none' ? undefined : (sampleRate ?? features?.sampleRate ?? undefined),
    channel: channel === 'mix' || channel === 'all' ? channel : channel ? Number(channel) : features && 'mix',
  });
  if (augment) items = augmentItems(items, augment, { seed });
  if (features) items = featureItems(items, features);
  if (settings.tts && !items.arrays.linear) throw noLinearSpectrum(path);
  return items;
}

function fromStore(path: string, { arrays, channels, untimed, tts, alignedPairs }: BatchSettings): Items {
  const store = openStore(path);
  if (tts && !store.arrays.some(({ name }) => name === 'linear')) throw noLinearSpectrum(path);
  const implied = tts ? ['features', 'linear'] : alignedPairs ? ['x1', 'x2', 'y'] : channels;
  return storeItems(store, { arrays: arrays ?? implied, untimed });
}

/** All the items of a store, a corpus or a padded data set. */
export async function sourceItems(
  path: string,
  settings: BatchSettings,
  options: CorpusOptions,
): Promise<Items> {
  if (isStore(path)) return fromStore(path, settings);
  if (settings.tts && isPaddedTts(path))
    return openPaddedTtsItems(path, { characters: settings.textVocabulary });
  return fromCorpus(path, settings, options);
}
