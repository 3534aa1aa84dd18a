import { SonorantError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import { indexRange, keyedRandom, sampleDistinct } from '../../core/random.js';
import { counted, formatCount } from '../../core/text/text.js';
import { itemClasses } from '../items/item-classes.js';
import type { Items } from '../items/items.js';
import { partnerIndex, type Cell } from './partner-index.js';

export interface PartnerOptions {
  /** The column that pairs are the same or different in. Default `label`. */
  readonly label?: string;
  /** Partners of each kind for each anchor, up to 1,000. Default 1. */
  readonly partners?: number;
  /**
   * For an anchor with too few possible partners of some kind: `fail` (the default), `reuse` those that it
   * has, or `skip` it. Under `reuse`, an anchor with none at all is an error.
   */
  readonly tooFew?: 'fail' | 'reuse' | 'skip';
  readonly seed?: number;
}

export interface PartnerPlan {
  /** The kinds of partner, in the order in which they are interleaved. */
  readonly cells: readonly Cell[];
  readonly partners: number;
  readonly anchors: Uint32Array;
  /** How many anchors have too few partners, and so were skipped or reuse theirs. */
  readonly shortAnchors: number;
  /** An anchor's partner number `nth` of one kind. */
  partner(anchor: number, cell: number, nth: number, epoch: number): number;
}

const MOST_PARTNERS = 1000;

/** Checks every anchor against every kind of partner, before anything is drawn. */
export function planPartners(items: Items, options: PartnerOptions, secondLabel?: string): PartnerPlan {
  const { label = 'label', seed = 0 } = options;
  const partners = checkInteger('partners', options.partners ?? 1, 1, MOST_PARTNERS);
  const tooFew = checkChoice('tooFew', options.tooFew ?? 'fail', ['fail', 'reuse', 'skip']);
  const twoLabels = secondLabel !== undefined;
  const index = partnerIndex(
    itemClasses(items, label).codes,
    twoLabels ? itemClasses(items, secondLabel).codes : undefined,
  );
  const cells = [true, false].flatMap((same) =>
    (twoLabels ? [true, false] : [true]).map((sameSecond) => ({ same, sameSecond })),
  );
  const cellBelow = (anchor: number, least: number): Cell | undefined =>
    cells.find((cell) => index.count(anchor, cell) < least);

  const everyItem = indexRange(items.length);
  const short = everyItem.filter((anchor) => cellBelow(anchor, partners));
  const anchors = tooFew === 'skip' ? everyItem.filter((anchor) => !cellBelow(anchor, partners)) : everyItem;
  const least = tooFew === 'reuse' ? 1 : partners;
  const refused =
    tooFew === 'skip' && anchors.length > 0 ? [] : short.filter((anchor) => cellBelow(anchor, least));
  if (refused.length > 0) {
    const cell = cellBelow(refused[0], least) as Cell;
    const phrase = (same: boolean, column: string): string => `${same ? 'the same' : 'another'} ${column}`;
    const kind = phrase(cell.same, label) + (twoLabels ? ` and ${phrase(cell.sameSecond, secondLabel)}` : '');
    const found = counted(index.count(refused[0], cell), 'possible partner');
    throw new SonorantError('bad-data', {
      where: `item ${items.idAt(refused[0])}`,
      problem: `It has ${found} with ${kind}, and needs ${least}. Of ${counted(items.length, 'item')}, ${formatCount(refused.length)} fall short.`,
      remedy:
        tooFew === 'skip'
          ? 'Add items, or ask for fewer partners.'
          : `Add items, or set tooFew to ${tooFew === 'fail' ? "'reuse' or " : ''}'skip'.`,
    });
  }

  return {
    cells,
    partners,
    anchors,
    shortAnchors: short.length,
    partner(anchor, cell, nth, epoch) {
      // Reuse cycles through the possible partners, so that none repeats until all have been used.
      const count = index.count(anchor, cells[cell]);
      const random = keyedRandom(seed, 'partners', epoch, anchor, cell, Math.floor(nth / count));
      return index.at(anchor, cells[cell], sampleDistinct(count, (nth % count) + 1, random)[nth % count]);
    },
  };
}
