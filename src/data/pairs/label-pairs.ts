import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { selectRows, textColumn, withColumn } from '../../core/text/table.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { andThen, getMany, lazily } from '../dataset/dataset.js';
import { mainArray, specOf, type ArraySpec, type ArraySpecs, type Items } from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';
import { planPartners, type PartnerOptions, type PartnerPlan } from './label-partners.js';

export interface TripletOptions extends PartnerOptions, Pick<WorkOptions, 'onEvent'> {
  /** The array that is paired. By default `features`, or else the items' first. */
  readonly array?: string;
}

export interface LabelPairOptions extends TripletOptions {
  /** A second column, such as `speaker`. It makes four kinds of partner, and adds `y2`. */
  readonly secondLabel?: string;
}

/** Pairs or triplets as items. Their table has the anchors' columns. */
export interface PairedItems extends Items {
  /** How many anchors have too few partners, and so were skipped or reuse theirs. */
  readonly shortAnchors: number;
}

/** What one pair or triplet is made of. */
interface Tuple {
  /** Positions in the source, the anchor first. */
  readonly members: number[];
  readonly labels: boolean[];
}

interface TupleForm {
  readonly members: readonly string[];
  readonly labels: readonly string[];
  readonly perAnchor: number;
  readonly draw: (anchor: number, nth: number, epoch: number) => Tuple;
}

const MOST_TUPLES = 2 ** 31;

function tupleItems(items: Items, options: TripletOptions, plan: PartnerPlan, form: TupleForm): PairedItems {
  const { array = mainArray(items.arrays) } = options;
  const source = specOf(items.arrays, array);
  const length = plan.anchors.length * form.perAnchor;
  if (length > MOST_TUPLES) {
    throw new SonorantError('limit', {
      problem: `That would be ${counted(length, 'pair')} an epoch, and the limit is 2^31.`,
      remedy: 'Ask for fewer partners.',
    });
  }
  if (plan.shortAnchors > 0) {
    const outcome = options.tooFew === 'skip' ? 'skipped as anchors' : 'given some twice';
    warn(options, `Items with too few partners are ${outcome}: ${plan.shortAnchors} of ${items.length}.`);
  }
  // Each member gets an axis of its own, since their lengths differ.
  const memberSpec = (name: string): ArraySpec => ({
    ...source,
    shape: source.shape.map((size) => (typeof size === 'string' ? name : size)),
  });
  const arrays: ArraySpecs = {
    ...Object.fromEntries(form.members.map((name) => [name, memberSpec(name)])),
    ...Object.fromEntries(form.labels.map((name) => [name, { dtype: 'int32', shape: [], label: true }])),
    positions: { dtype: 'int32', shape: [form.members.length], label: true },
  };
  const anchorOf = (index: number): number => plan.anchors[Math.floor(index / form.perAnchor)];
  const idAt = (index: number): string => `${items.idAt(anchorOf(index))}#${index % form.perAnchor}`;
  return {
    length,
    arrays,
    shortAnchors: plan.shortAnchors,
    padding: items.padding,
    sampleRate: items.sampleRate,
    idAt,
    lengthAt: () => 1,
    table: lazily(() => {
      const anchors = new Uint32Array(length).map((_, index) => anchorOf(index));
      return withColumn(
        selectRows(items.table(), anchors),
        textColumn(
          'id',
          Array.from(anchors, (_, index) => idAt(index)),
        ),
      );
    }),
    get(index, epoch = 0) {
      checkInteger('The item index', index, 0, length - 1);
      const { members, labels } = form.draw(anchorOf(index), index % form.perAnchor, epoch);
      return andThen(getMany(items, members, epoch), (loaded) => {
        const tensors: Record<string, Tensor> = {
          positions: { shape: [members.length], data: Int32Array.from(members) },
        };
        form.members.forEach((name, i) => (tensors[name] = loaded[i].arrays[array]));
        form.labels.forEach(
          (name, i) => (tensors[name] = { shape: [], data: Int32Array.of(Number(labels[i])) }),
        );
        return { id: loaded.map(({ id }) => id).join('\t'), arrays: tensors };
      });
    },
  };
}

/**
 * For each item as the anchor `x1`, partners `x2` with the same label (`y` is 1) and another (0), in turn.
 * With a second label the turn is same/same, same/different, different/same and different/different. Partners
 * are drawn without replacement, anew each epoch. A pair's id is its members' ids, joined by a tab.
 */
export function labelPairs(items: Items, options: LabelPairOptions = {}): PairedItems {
  const plan = planPartners(items, options, options.secondLabel);
  const kinds = plan.cells.length;
  const pairs = tupleItems(items, options, plan, {
    members: ['x1', 'x2'],
    labels: options.secondLabel === undefined ? ['y'] : ['y', 'y2'],
    perAnchor: kinds * plan.partners,
    draw(anchor, nth, epoch) {
      const { same, sameSecond } = plan.cells[nth % kinds];
      return {
        members: [anchor, plan.partner(anchor, nth % kinds, Math.floor(nth / kinds), epoch)],
        labels: [same, sameSecond],
      };
    },
  });
  return withRecipe(pairs, import.meta.url, labelPairs, [items, { ...options, onEvent: undefined }], {
    eachEpoch: true,
  });
}

/** For each item as the `anchor`, triplets with a `positive` of its label and a `negative` of another. See `labelPairs`. */
export function labelTriplets(items: Items, options: TripletOptions = {}): PairedItems {
  const plan = planPartners(items, options);
  const triplets = tupleItems(items, options, plan, {
    members: ['anchor', 'positive', 'negative'],
    labels: [],
    perAnchor: plan.partners,
    draw: (anchor, nth, epoch) => ({
      members: [anchor, plan.partner(anchor, 0, nth, epoch), plan.partner(anchor, 1, nth, epoch)],
      labels: [],
    }),
  });
  return withRecipe(triplets, import.meta.url, labelTriplets, [items, { ...options, onEvent: undefined }], {
    eachEpoch: true,
  });
}
