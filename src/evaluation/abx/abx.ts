import { SonorantError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import { counted, formatCount } from '../../core/text/text.js';
import { warn } from '../../core/work/work.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import { itemClasses } from '../../data/items/item-classes.js';
import type { Items } from '../../data/items/items.js';
import { planAbx, type AbxLabels, type AbxRow, type AbxSubsampling } from './abx-cells.js';
import {
  ABX_AVERAGINGS,
  contrastAverager,
  countAbxErrors,
  type AbxAveraging,
  type AbxContrast,
} from './abx-score.js';
import { checkPairCount, forEachCostRow, type CostBlock, type TokenCostOptions } from './token-costs.js';

export interface AbxOptions extends AbxSubsampling, TokenCostOptions {
  /** The column that A and X share and B differs in, such as the word or phone. Default `label`. */
  readonly on?: string;
  /** A column that A and B share and X differs in, such as the speaker. */
  readonly across?: string;
  /** Columns that all three share. Without `across`, `speaker` or else the last is averaged as the speaker. */
  readonly within?: string | readonly string[];
  /** Default `angular`. */
  readonly distance?: NonNullable<TokenCostOptions['distance']>;
  /** Default `fastabx`. */
  readonly averaging?: AbxAveraging;
  /** Called with the error of each ordered pair of categories. */
  readonly onContrast?: (contrast: AbxContrast) => void;
}

export interface AbxResult {
  /** A fraction: 0 is perfect and 0.5 is chance. */
  readonly error: number;
  /** Ordered pairs of categories that could be tested. */
  readonly contrasts: number;
  readonly cells: number;
  readonly triplets: number;
  /** Tokens in at least one triplet. */
  readonly tokens: number;
}

function labelsOf(
  tokens: Items,
  { on = 'label', across, within = [] }: AbxOptions,
): AbxLabels & { names: readonly string[] } {
  const nameOf = (typed: string): string => namedColumn(tokens.table(), typed).name;
  const shared = [within].flat().map(nameOf);
  const all = [nameOf(on), ...shared, ...(across === undefined ? [] : [nameOf(across)])];
  const repeated = all.find((name, i) => all.indexOf(name) < i);
  if (repeated !== undefined) {
    throw new SonorantError('bad-option', {
      problem: `The column "${repeated}" is named twice.`,
      remedy: 'Give each column one role: on, within or across.',
    });
  }
  const speaker = across ?? (shared.includes('speaker') ? 'speaker' : shared.at(-1));
  const context = new Int32Array(tokens.length);
  for (const column of shared.filter((name) => name !== speaker)) {
    const { names, codes } = itemClasses(tokens, column);
    const combined = new Map<number, number>();
    context.forEach((code, token) => {
      const key = code * names.length + codes[token];
      combined.set(key, (context[token] = combined.get(key) ?? combined.size));
    });
  }
  const { names, codes } = itemClasses(tokens, on);
  const speakers = speaker === undefined ? new Int32Array(tokens.length) : itemClasses(tokens, speaker).codes;
  return { names, on: codes, speaker: speakers, context, across: across !== undefined };
}

function noTriplets({ on = 'label', across, within = [] }: AbxOptions, categories: number): SonorantError {
  const shared = [within].flat();
  const third =
    across === undefined
      ? 'one of them must occur twice'
      : `one of them must also occur with another ${across}`;
  const conditions = [...shared, ...(across === undefined ? [] : [across])];
  const together =
    conditions.length > 0 ? ` must occur with the same ${conditions.join(' and ')},` : ' must occur,';
  return new SonorantError('bad-data', {
    problem: `There is no ABX triplet among ${counted(categories, 'value')} of "${on}": two values${together} and ${third}.`,
    remedy: 'Add tokens, or name other columns.',
  });
}

/**
 * How often a token X is nearer to a token B of another category than to a token A of its own, by
 * length-normalised DTW cost. A tie is half an error. Cells and their averaging follow ABXpy and fastabx.
 */
export async function abxError(tokens: Items, options: AbxOptions = {}): Promise<AbxResult> {
  const averaging = checkChoice('averaging', options.averaging ?? 'fastabx', ABX_AVERAGINGS);
  if (options.maxTokens !== undefined)
    checkInteger('maxTokens', options.maxTokens, options.across === undefined ? 2 : 1);
  if (options.maxAcross !== undefined) checkInteger('maxAcross', options.maxAcross, 1);
  if (options.maxAcross !== undefined && options.across === undefined) {
    throw new SonorantError('bad-option', {
      problem: 'maxAcross samples the values of the across column, and none is named.',
      remedy: 'Name one, or leave it out.',
    });
  }
  const labels = labelsOf(tokens, options);
  const plan = planAbx(labels, options);
  checkPairCount(plan.pairs);
  function* blocks(): Generator<AbxRow & CostBlock> {
    for (const row of plan.rows()) {
      yield {
        ...row,
        from: row.x,
        to: { start: row.rivals[0].start, end: row.rivals[row.rivals.length - 1].end },
      };
    }
  }

  const totals = { errors: 0, weight: 0, contrasts: 0, cells: 0, triplets: 0 };
  const averager = contrastAverager(averaging, (contrast) => {
    const weight = averaging === 'weighted' ? contrast.triplets : 1;
    totals.errors += weight * contrast.error;
    totals.weight += weight;
    totals.contrasts++;
    totals.cells += contrast.cells;
    totals.triplets += contrast.triplets;
    options.onContrast?.({ ...contrast, a: labels.names[contrast.a], b: labels.names[contrast.b] });
  });
  const used = new Uint8Array(plan.order.length);
  let errors = new Float64Array(0);
  function take(row: AbxRow & CostBlock, position: number, costs: Float64Array): void {
    if (position === row.x.start) errors = new Float64Array(row.rivals.length);
    countAbxErrors(row, position, costs, errors);
    if (position + 1 < row.x.end) return;
    averager.add(row, errors);
    used.fill(1, row.from.start, row.from.end).fill(1, row.to.start, row.to.end);
  }
  const stage = { stage: 'Comparing tokens', order: plan.order, blocks: blocks(), pairs: plan.pairs };
  await forEachCostRow(tokens, stage, take, { ...options, distance: options.distance ?? 'angular' });
  averager.finish();

  const { contrasts, cells, triplets } = totals;
  if (contrasts === 0) throw noTriplets(options, labels.names.length);
  const usedTokens = used.reduce((count, flag) => count + flag, 0);
  if (usedTokens < used.length) {
    warn(
      options,
      `Tokens that are in no triplet: ${formatCount(used.length - usedTokens)} of ${formatCount(used.length)}.`,
    );
  }
  return { error: totals.errors / totals.weight, contrasts, cells, triplets, tokens: usedTokens };
}
