import { readSettingsFile } from '../../core/io/settings-file.js';
import { FEATURE_PRESETS, featureSettings, type FeaturePreset } from './presets.js';
import { refuseSettings, SETTING_RULES } from './setting-rules.js';
import type { FeatureSettings } from './settings.js';

export interface ReadFeatureSettingsOptions {
  /** The preset that the file changes, in place of any that it names. */
  readonly preset?: FeaturePreset;
}

/** Names may be spelt as their flags are, or in snake case, and null as `none`. */
function respell(typed: object): Partial<FeatureSettings> {
  const values = new Map<string, unknown>();
  for (const [key, value] of Object.entries(typed)) {
    const name = key.replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());
    if (values.has(name)) refuseSettings(`${name} is given twice.`, 'Remove one of them.');
    const isNull = value === 'none' && SETTING_RULES[name as keyof FeatureSettings]?.nullable;
    values.set(name, isNull ? null : value);
  }
  return Object.fromEntries(values);
}

/** Reads a YAML or JSON file with a `preset` and the settings to change, or with every setting. */
export function readFeatureSettings(
  path: string,
  options: ReadFeatureSettingsOptions = {},
): Promise<FeatureSettings> {
  return readSettingsFile(path, {}, (z) =>
    z.looseObject({ preset: z.enum(FEATURE_PRESETS).optional() }).transform(({ preset, ...typed }) => {
      const values = respell(typed);
      const base = options.preset ?? preset;
      if (base) return featureSettings(base, values);
      if (Object.entries(SETTING_RULES).some(([name, { optional }]) => !optional && !(name in values))) {
        refuseSettings(
          'The file names no preset.',
          'Add a line such as "preset: kaldi-fbank", or pass `preset`.',
        );
      }
      return featureSettings('kaldi-fbank', values);
    }),
  );
}
