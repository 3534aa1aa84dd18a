import { Option, type Command } from 'commander';
import { FEATURE_PRESETS, featureSettings, type FeaturePreset } from '../../features/settings/presets.js';
import { readFeatureSettings } from '../../features/settings/read-settings.js';
import { refuseSettings, SETTING_RULES, type SettingRule } from '../../features/settings/setting-rules.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { realNumber } from './flags.js';

/** A setting that may be null takes `none`, since the parser cannot return null. */
export type FeatureFlags = { readonly preset?: FeaturePreset; readonly config?: string } & {
  readonly [Name in keyof FeatureSettings]?:
    NonNullable<FeatureSettings[Name]> | (null extends FeatureSettings[Name] ? 'none' : never);
};

function optionsFor(name: string, rule: SettingRule): Option[] {
  const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  if (rule.type === 'boolean')
    return [new Option(`--${flag}`, rule.help), new Option(`--no-${flag}`).hideHelp()];
  if (rule.type === 'choice') return [new Option(`--${flag} <name>`, rule.help).choices(rule.choices)];
  const parse = (text: string): number | 'none' =>
    rule.nullable && text === 'none' ? text : realNumber(text);
  return [new Option(`--${flag} <${rule.nullable ? 'n|none' : 'n'}>`, rule.help).argParser(parse)];
}

/** Adds --preset, --config and a flag for every feature setting, --seed among them. */
export function addFeatureFlags(command: Command): Command {
  command.addOption(new Option('--preset <name>', 'the features to compute').choices(FEATURE_PRESETS));
  command.option('--config <file>', 'a YAML or JSON file of settings, with or without a preset');
  return addPresetChanges(command);
}

/** Adds a flag for every feature setting, apart from any that the command already has. */
export function addPresetChanges(command: Command): Command {
  for (const option of Object.entries(SETTING_RULES).flatMap(([name, rule]) => optionsFor(name, rule))) {
    if (command.options.some(({ long }) => long === option.long)) continue;
    command.addOption(option.helpGroup('Changing the preset (--no-NAME turns a switch off):'));
  }
  return command;
}

/** The preset, changed by the file, changed by the flags. Undefined if none of them is given. */
export async function featureSettingsOf(flags: FeatureFlags): Promise<FeatureSettings | undefined> {
  const changes = Object.entries(SETTING_RULES).flatMap(([name, rule]) => {
    const value = flags[name as keyof FeatureSettings];
    return value === undefined ? [] : [[name, rule.nullable && value === 'none' ? null : value] as const];
  });
  const base = flags.config === undefined ? flags.preset : await readFeatureSettings(flags.config, flags);
  if (base) {
    const settings = featureSettings(base, Object.fromEntries(changes));
    // Without dither, --seed is for other draws, and must not make the same features look different.
    return settings.dither > 0 ? settings : featureSettings(settings, { seed: featureSettings(base).seed });
  }
  const stray = changes.find(([name]) => name !== 'seed');
  if (stray)
    refuseSettings(
      `${stray[0]} changes a preset, but none was chosen.`,
      `Pass --preset with one of: ${FEATURE_PRESETS.join(', ')}.`,
    );
  return undefined;
}
