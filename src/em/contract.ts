import type { FloatArray } from '../core/arrays/matrix.js';
import type { Address } from '../core/work/executor.js';
import type { WorkOptions } from '../core/work/work.js';

/** Sufficient statistics: named sums, so that merging two is addition. */
export type EmStatistics = Readonly<Record<string, Float64Array>>;

/** What a block leaves for `wide.accumulate`: named arrays, such as a row for each utterance. */
export type EmPosteriors = Readonly<Record<string, FloatArray>>;

/** What one block of data adds to an iteration, besides its statistics. */
export interface EmContribution<Posteriors extends EmPosteriors = EmStatistics> {
  /** The block's part of the objective, such as its log-likelihood. Higher is better. */
  readonly objective: number;
  /** How many frames or items that covers. The history holds the objective divided by their total. */
  readonly count: number;
  /** For `wide.accumulate`. The driver copies them. */
  readonly posteriors?: Posteriors;
}

export interface EmUpdateContext {
  /** Counts something that the update had to do, such as `'variances floored'`, for the history and a warning. */
  report(adjustment: string, count: number): void;
  /** Reports that this update departed from pure EM, so the next objective is not tested for a fall or convergence. */
  restructured(): void;
  /** For an update that runs tasks of its own. */
  readonly work: WorkOptions;
}

/** A part of a model, such as some of its components. */
export interface WidePart {
  /** Plain data for `wide.accumulate`. */
  readonly description: unknown;
  /** The start and end of the part's values in each large statistic. No two parts overlap. */
  readonly ranges: Readonly<Record<string, readonly [number, number]>>;
  /**
   * The posteriors that it needs, each as columns `start` up to `end` of rows that are `width` long. It gets just
   * those, which on a queue is all that it has to read. By default it gets everything.
   */
  readonly slices?: Readonly<Record<string, readonly [start: number, end: number, width: number]>>;
}

/**
 * For `large` statistics that cannot exist once for each thread. `accumulate` then returns posteriors, in parallel
 * over the data, and these steps sum them, in parallel over parts of the model.
 */
export interface WideSteps<Prepared, Posteriors extends EmPosteriors = EmStatistics> {
  parts(prepared: Prepared): readonly WidePart[];
  /** Adds the posteriors of a block to the part's `statistics`, in place. Blocks come in order. */
  accumulate(description: unknown, posteriors: Posteriors, statistics: EmStatistics): void;
  /** The most shards to have under way at once, so that memory does not follow the thread count. */
  readonly mostShards?: number;
}

/**
 * A model as the EM driver sees it. `Model` and `Prepared` are plain data. To run on threads or a queue, export
 * the steps and give their `module` and `name`; `zeros` and `accumulate` are called there, the rest here.
 */
export interface EmSteps<
  Model,
  Prepared,
  Block,
  Posteriors extends EmPosteriors = EmStatistics,
> extends Partial<Address> {
  /** Whatever `update` and `finish` depend on, as plain data, so that a checkpoint notices a change. */
  readonly settings?: unknown;
  /**
   * For steps that can trade digits for speed: which way they compute, as plain data. A checkpoint that was
   * made another way is not resumed.
   */
  readonly arithmetic?: unknown;
  /** Says that the steps only approximate EM, so that a falling objective is no cause for a warning. */
  readonly approximate?: boolean;
  /** Derives what the E-step needs, once an iteration. */
  prepare(model: Model, work: WorkOptions): Prepared | Promise<Prepared>;
  zeros(prepared: Prepared): EmStatistics;
  /**
   * The lengths of further statistics, whose memory the driver keeps and reuses. They reach `accumulate` and
   * `update` beside the others, and are valid only during the call.
   */
  large?(prepared: Prepared): Readonly<Record<string, number>>;
  /** The E-step: adds one block to `statistics`, in place. The block is valid only during the call. */
  accumulate(prepared: Prepared, block: Block, statistics: EmStatistics): EmContribution<Posteriors>;
  /** In place of `accumulate`, for an E-step that waits, as on a GPU: adds all of a shard's blocks. */
  accumulateShard?(
    prepared: Prepared,
    blocks: Iterable<Block>,
    statistics: EmStatistics,
  ): Promise<Omit<EmContribution, 'posteriors'>>;
  /** The M-step: a new model. */
  update(model: Model, statistics: EmStatistics, context: EmUpdateContext): Model | Promise<Model>;
  /** Runs once, after the last iteration. */
  finish?(model: Model): Model | Promise<Model>;
  readonly wide?: WideSteps<Prepared, Posteriors>;
}

/** Turns a shard into blocks, wherever the task runs. Exported from `module` as `name`. */
export interface ShardReader<Source, Shard, Block> extends Address {
  /** With `check`, refuses NaN and infinity, naming the item and frame. */
  blocks(source: Source, shard: Shard, check: boolean): Iterable<Block>;
}

/** Training data in shards of frames, utterances or whole speakers, whose boundaries come from the data alone. */
export interface EmData<Block> {
  readonly reader: ShardReader<unknown, unknown, Block>;
  /** Plain data common to all shards: a store's path, or arrays to share. */
  readonly source: unknown;
  readonly shards: readonly unknown[];
  /** Identifies the contents, for checkpoints. */
  fingerprint(): string;
}

export interface EmIteration {
  /** From 1. */
  readonly iteration: number;
  /** For each frame or item, under the model that the iteration started from. */
  readonly objective: number;
  /** Counts of what the update floored, reseeded or kept. */
  readonly adjustments: Readonly<Record<string, number>>;
}

export interface EmResult<Model> {
  readonly model: Model;
  readonly history: readonly EmIteration[];
  /** Whether it stopped at the threshold rather than the cap. */
  readonly converged: boolean;
}

export interface EmOptions extends WorkOptions {
  /** The cap. 50 by default. */
  readonly iterations?: number;
  /** Stops once the objective changes by at most this fraction of itself. 1e-5 by default; 0 never stops early. */
  readonly tolerance?: number;
  /** A cache folder in which progress is kept, so that the same call resumes. */
  readonly checkpoints?: string;
  /** What events call this training. */
  readonly stage?: string;
}
