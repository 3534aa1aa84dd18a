import { SonorantError } from '../../core/errors.js';
import { indexRange } from '../../core/random.js';
import type { Table } from '../../core/text/table.js';
import { overfitRows, selectClasses, type SelectClassesOptions } from './select-classes.js';
import { foldRows, SPLIT_NAMES, splitRows, type FoldOptions, type SplitOptions } from './split.js';

/** Everything that decides a set of splits. Give at most one of `ratios`, `folds` and `overfit`. */
export interface SplitSettings
  extends SplitOptions, FoldOptions, Pick<SelectClassesOptions, 'largest' | 'balance'> {
  /** This many items of each class, the same in all three splits. */
  readonly overfit?: number;
}

/** Splits that must not leak into each other, by name. */
export type Division = ReadonlyMap<string, Uint32Array>;

const classOptions = ({ stratify, seed }: SplitSettings): SelectClassesOptions => ({
  column: stratify || undefined,
  seed,
});

/** The rows that are left once classes have been chosen and balanced. */
export function chooseRows(table: Table, settings: SplitSettings): Uint32Array {
  const { largest, balance } = settings;
  if (largest === undefined && !balance) return indexRange(table.length);
  return selectClasses(table, { ...classOptions(settings), largest, balance });
}

/** One division into train, dev and test, or one into train and test for each fold. */
export function divideRows(table: Table, settings: SplitSettings): Division[] {
  const modes = (['ratios', 'folds', 'overfit'] as const).filter((mode) => settings[mode] !== undefined);
  if (modes.length > 1) {
    throw new SonorantError('bad-option', {
      problem: `Both ${modes[0]} and ${modes[1]} were given.`,
      remedy: 'Give only one.',
    });
  }
  if (settings.folds !== undefined) {
    return foldRows(table, settings).map(
      ({ train, test }, fold) =>
        new Map([
          [`fold-${fold + 1}/train`, train],
          [`fold-${fold + 1}/test`, test],
        ]),
    );
  }
  const { overfit } = settings;
  const split =
    overfit === undefined ? splitRows(table, settings) : overfitRows(table, overfit, classOptions(settings));
  return [new Map(SPLIT_NAMES.map((name) => [name, split[name]]))];
}
