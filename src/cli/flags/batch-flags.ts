import { Option, type Command } from 'commander';
import { BATCH_SETTINGS, type SettingKind } from '../../data/loader/batch-settings.js';
import { effectsNamed, flagOf } from '../../data/loader/check-settings.js';
import { addPresetChanges } from './feature-flags.js';
import { nameList, realNumber, shareOrAny, wholeNumber } from './flags.js';

const ARGUMENTS: Record<string, readonly [placeholder: string, parse: (text: string) => unknown]> = {
  count: ['n', wholeNumber()],
  number: ['x', realNumber],
  rate: ['n|none', (text) => (text === 'none' ? text : wholeNumber()(text))],
  share: ['x|any', shareOrAny],
  text: ['text', String],
  path: ['path', String],
  list: ['names', nameList],
  paths: ['paths', nameList],
  effects: ['names', effectsNamed],
};

function flagFor(name: string, kind: SettingKind, help: string): Option {
  if (typeof kind !== 'string') return new Option(`${flagOf(name)} <name>`, help).choices(kind);
  if (kind === 'textColumn') return new Option(`${flagOf(name)} [column]`, help).preset('text');
  if (!(kind in ARGUMENTS)) return new Option(flagOf(name), help);
  const [placeholder, parse] = ARGUMENTS[kind];
  return new Option(`${flagOf(name)} <${placeholder}>`, help).argParser(parse);
}

/** Adds a flag for every setting of batches and of features. */
export function addBatchFlags(command: Command): Command {
  for (const [group, settings] of Object.entries(BATCH_SETTINGS)) {
    for (const [name, [kind, help]] of Object.entries<readonly [SettingKind, string]>(settings)) {
      command.addOption(flagFor(name, kind, help).helpGroup(group));
    }
  }
  return addPresetChanges(command);
}

/** Gives each switch a --no-NAME, which overrides a file. */
export function allowNegation(command: Command): void {
  const taken = new Set(command.options.map(({ long }) => long));
  for (const option of command.options.filter((option) => option.isBoolean())) {
    const negation = `--no-${option.name()}`;
    if (!taken.has(negation)) command.addOption(new Option(negation).hideHelp());
  }
}
