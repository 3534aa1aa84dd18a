import type { Audio } from '../../audio/audio.js';
import { augmentAudio, checkAugmentSettings, type AugmentSettings } from '../../audio/augment.js';
import { recordingsIn } from '../../audio/augment/recordings.js';
import { drawnSpeed, drawSpeedSteps, SPEED_STEPS } from '../../audio/augment/speed.js';
import { locatedAt, SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import { files } from '../../core/platform.js';
import { keyedRandom, type Random } from '../../core/random.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { computeFeatures, featureShape, frameCounter } from '../../features/compute-features.js';
import { framingOf, frameTiming } from '../../features/spectra/framing.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { waveformOf } from '../items/corpus-items.js';
import { hasTime, TIME, withArray, type ArraySpec, type Item, type Items } from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';
import { sliceItem } from '../items/time-axis.js';

const SAMPLED_BYTES = 1 << 16;
const LOWEST_DRAWS: Random = { uniform: (low = 0) => low, integer: () => 0, normal: () => 0 };

function withoutWaveform<Value>(arrays: Readonly<Record<string, Value>>): Record<string, Value> {
  return Object.fromEntries(Object.entries(arrays).filter(([name]) => name !== 'waveform'));
}

/** The rate of items that are waveforms. `retimes` says that the job moves samples, which other arrays cannot follow. */
function rateOf(items: Items, job: string, retimes: boolean): number {
  const isWaveform = items.arrays.waveform?.shape[1] === TIME;
  if (isWaveform && items.sampleRate && !(retimes && hasTime(withoutWaveform(items.arrays))))
    return items.sampleRate;
  throw new SonorantError('bad-option', {
    problem: `${job} needs items with a waveform${retimes ? ', and nothing else on the time axis' : ''}.`,
    remedy: 'Apply it to corpusItems, before features and frame labels.',
  });
}

function audioOf({ arrays: { waveform } }: Item, sampleRate: number): Audio {
  const [count, length] = waveform.shape;
  const data = waveform.data as Float32Array;
  return {
    sampleRate,
    channels: Array.from({ length: count }, (_, c) => data.subarray(c * length, (c + 1) * length)),
  };
}

/** Each recording's size and a sample of its bytes. Noise corpora are too large to read in full. */
function folderKey(folder: string): string[] {
  return recordingsIn(folder).map((path) => {
    const source = files().open(path);
    try {
      const length = Math.min(source.size, SAMPLED_BYTES);
      return fingerprint([source.size, source.read(Math.floor((source.size - length) / 2), length)]);
    } finally {
      source.close();
    }
  });
}

function withFolders(settings: AugmentSettings, replace: (folder: string) => string): AugmentSettings {
  const { noise, reverb } = settings;
  return {
    ...settings,
    noise: noise?.folder ? { ...noise, folder: replace(noise.folder) } : noise,
    reverb: reverb?.folder ? { ...reverb, folder: replace(reverb.folder) } : reverb,
  };
}

/**
 * `augmentAudio` on each waveform, drawn anew each epoch. It reads what it is given whole, so crop first to save
 * work. With `speed`, lengths are upper bounds from here on.
 */
export function augmentItems(
  items: Items,
  settings: AugmentSettings,
  options: { readonly seed?: number } = {},
): Items {
  const { speed } = checkAugmentSettings(settings);
  const sampleRate = rateOf(items, 'Augmentation', speed !== undefined);
  const located = withFolders(settings, (folder) => (recordingsIn(folder), files().path.resolve(folder)));
  const slowest = speed ? Math.min(1, drawSpeedSteps(speed, LOWEST_DRAWS) / SPEED_STEPS) : 1;
  const longestFrom = (length: number): number => Math.ceil(length / slowest);
  const randomFor = (index: number, epoch: number): Random =>
    keyedRandom(options.seed ?? 0, 'augment', epoch, index);
  const speedAt = (index: number, epoch: number): number =>
    (items.speedAt?.(index, epoch) ?? 1) * drawnSpeed(settings, randomFor(index, epoch));
  const augmented: Items = {
    ...items,
    inexactLengths: items.inexactLengths || speed !== undefined,
    speedAt: speed ? speedAt : items.speedAt,
    padding: items.padding && { ...items.padding, length: longestFrom(items.padding.length) },
    lengthAt: (index) => longestFrom(items.lengthAt(index)),
    async get(index, epoch = 0, range) {
      const item = await items.get(index, epoch);
      const random = randomFor(index, epoch);
      const waveform = waveformOf(await augmentAudio(audioOf(item, sampleRate), located, random));
      return sliceItem(withArray(item, 'waveform', waveform), items.arrays, range);
    },
  };
  const identity = (): unknown => [
    items,
    withFolders(located, (folder) => fingerprint(folderKey(folder))),
    options,
  ];
  return withRecipe(augmented, import.meta.url, augmentItems, [items, located, options], {
    identity,
    eachEpoch: true,
  });
}

/** Replaces each waveform with its `features`, and with `linear` and `speech` where the settings give them. */
export function featureItems(items: Items, settings: FeatureSettings): Items {
  const sampleRate = rateOf(items, 'Computing features', true);
  const rowsOf = frameCounter(settings, sampleRate);
  const framesOf = (cols: number): ArraySpec => ({ dtype: 'float32', shape: [TIME, cols] });
  const arrays = withoutWaveform(items.arrays);
  arrays.features = framesOf(featureShape(settings, 0, sampleRate).cols);
  if (settings.linear) arrays.linear = framesOf((framingOf(settings, sampleRate).fftSize >> 1) + 1);
  if (settings.detectSpeech) arrays.speech = { dtype: 'uint8', shape: [TIME], label: true };
  const lengths = new Uint32Array(items.length).map((_, index) => rowsOf(items.lengthAt(index)));
  const inexactLengths = items.inexactLengths || settings.speechOnly;

  function compute(item: Item): Item {
    const { features, linear, speech } = computeFeatures(audioOf(item, sampleRate), settings, {
      id: item.id,
    });
    const computed: Record<string, Tensor> = withoutWaveform(item.arrays);
    computed.features = { shape: [features.rows, features.cols], data: features.data };
    if (linear) computed.linear = { shape: [linear.rows, linear.cols], data: linear.data };
    if (speech) computed.speech = { shape: [speech.length], data: speech };
    return { id: item.id, arrays: computed };
  }

  const featured: Items = {
    ...items,
    arrays,
    inexactLengths,
    sampleRate: undefined,
    timing: settings.speechOnly ? null : items.timing && frameTiming(settings, sampleRate),
    padding: items.padding && { ...items.padding, length: rowsOf(items.padding.length) },
    lengthAt: (index) => lengths[index],
    async get(index, epoch, range, borrow) {
      const item = await items.get(index, epoch, undefined, borrow);
      try {
        return sliceItem(compute(item), arrays, range);
      } catch (error) {
        throw error instanceof SonorantError ? locatedAt(`item ${item.id}`, error) : error;
      }
    },
  };
  return withRecipe(featured, import.meta.url, featureItems, [items, settings]);
}
