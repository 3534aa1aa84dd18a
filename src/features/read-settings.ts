import { readSettingsFile } from '../core/settings-file.js';
import { FEATURE_PRESETS, featureSettings, type FeaturePreset } from './presets.js';
import { refuseSettings } from './setting-rules.js';
import type { FeatureSettings } from './settings.js';

export interface ReadFeatureSettingsOptions {
  /** The preset that the file changes, in place of any that it names. */
  readonly preset?: FeaturePreset;
}

/** Reads a YAML or JSON file with a `preset` and the settings to change, or with every setting. */
export function readFeatureSettings(
  path: string,
  options: ReadFeatureSettingsOptions = {},
): Promise<FeatureSettings> {
  return readSettingsFile(path, (z) =>
    z.looseObject({ preset: z.enum(FEATURE_PRESETS).optional() }).transform(({ preset, ...values }) => {
      const base = options.preset ?? preset;
      if (base) return featureSettings(base, values);
      if (Object.keys(featureSettings('kaldi-fbank')).some((name) => !(name in values))) {
        refuseSettings(
          'The file names no preset.',
          'Add a line such as "preset: kaldi-fbank", or pass --preset.',
        );
      }
      return featureSettings('kaldi-fbank', values);
    }),
  );
}
