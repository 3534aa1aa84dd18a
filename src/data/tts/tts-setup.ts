import type { Audio } from '../../audio/audio.js';
import { SonorantError } from '../../core/errors.js';
import { isRecord, loadJson, saveJson, type JsonFormat } from '../../core/io/json-file.js';
import type { Frames } from '../../core/arrays/matrix.js';
import { workOf, type WorkOptions } from '../../core/work/work.js';
import { griffinLim, type GriffinLimOptions } from '../../features/spectra/griffin-lim.js';
import { checkFeatureSettings } from '../../features/settings/setting-rules.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { fitScaler } from '../steps/fit-scaler.js';
import type { Items } from '../items/items.js';
import type { LabelVocabulary } from '../items/label-vocabulary.js';
import { checkScaler, unscaleFrames, type Scaler } from '../steps/scaler.js';
import { checkCharacters } from './character-file.js';
import type { CharacterVocabulary } from './characters.js';
import { charactersOf } from './tts-items.js';

/** All that turns text and spectra into a model's numbers and back. Keep it with the model. */
export interface TtsSetup {
  /** Absent for a padded data set that came without one. */
  readonly characters?: CharacterVocabulary;
  readonly speakers?: LabelVocabulary;
  /** Each bin's mean and standard deviation. */
  readonly linear: Scaler;
  readonly mel: Scaler;
  /** How the spectra were computed, which making audio needs. */
  readonly settings?: FeatureSettings;
}

export interface FitTtsSetupOptions extends WorkOptions {
  /** From `storeFeatureSettings`. */
  readonly settings?: FeatureSettings;
  /** Fits on this many frames, drawn by `seed`. By default on all. */
  readonly sample?: number;
  readonly seed?: number;
}

const FORMAT: JsonFormat = { name: 'sonorant-tts-setup', version: 1 };
const REMEDY = 'Give a file that saveTtsSetup wrote.';

/** Measures both spectra per bin over the true frames, and records the items' vocabularies. Pass the training items. */
export async function fitTtsSetup(items: Items, options: FitTtsSetupOptions = {}): Promise<TtsSetup> {
  const { sample, seed } = options;
  const settings = options.settings && checkFeatureSettings(options.settings);
  const fit = (array: string): Promise<Scaler> =>
    fitScaler(items, { array, sample, seed, ...workOf(options) });
  const [linear, mel] = [await fit('linear'), await fit('mel')];
  return {
    characters: charactersOf(items),
    speakers: items.arrays.speaker?.vocabulary,
    settings,
    linear,
    mel,
  };
}

/** Writes a setup as JSON, to keep beside the model that it serves. */
export function saveTtsSetup(path: string, { characters, speakers, settings, mel, linear }: TtsSetup): void {
  saveJson(path, FORMAT, { characters, speakers, settings, mel, linear });
}

/** Reads what `saveTtsSetup` wrote. */
export function loadTtsSetup(path: string): TtsSetup {
  const saved = loadJson(path, FORMAT, REMEDY);
  const { characters, speakers, settings, mel, linear } = (isRecord(saved)
    ? saved
    : {}) as unknown as TtsSetup;
  const hasNames =
    Array.isArray(speakers?.labels) && speakers.labels.every((label) => typeof label === 'string');
  if (!isRecord(saved) || saved.format !== FORMAT.name || (speakers && !hasNames)) {
    throw new SonorantError('bad-file', {
      where: path,
      problem: 'This is not a text-to-speech setup.',
      remedy: REMEDY,
    });
  }
  checkScaler(mel, undefined, `${path}, mel`);
  checkScaler(linear, undefined, `${path}, linear`);
  return {
    characters: characters && checkCharacters(characters, path),
    speakers,
    settings: settings && checkFeatureSettings(settings),
    linear,
    mel,
  };
}

/** Audio from a normalised linear spectrum (frames × bins), as a model predicts it, by Griffin-Lim. */
export function ttsAudio(linear: Frames, setup: TtsSetup, options: GriffinLimOptions = {}): Audio {
  if (setup.settings) return griffinLim(unscaleFrames(linear, setup.linear), setup.settings, options);
  throw new SonorantError('bad-option', {
    problem: 'The setup does not say how its spectra were computed.',
    remedy: 'Give fitTtsSetup the `settings`, from storeFeatureSettings or featureSettings.',
  });
}
