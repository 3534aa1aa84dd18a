import { SonorantError } from '../core/errors.js';
import { markResumable, throwIfCancelled } from '../core/work/executor.js';
import { checkInteger, checkNumber } from '../core/options.js';
import { formatCount } from '../core/text/text.js';
import { executorOf, note, reportProgress, warn, workOf } from '../core/work/work.js';
import { openCheckpoint, type EmState } from './checkpoint.js';
import type {
  EmData,
  EmIteration,
  EmOptions,
  EmPosteriors,
  EmResult,
  EmStatistics,
  EmSteps,
} from './contract.js';
import { expectation } from './expectation.js';
import { trainingSpares } from './spares.js';

/** A fall smaller than this, relative to the objective, is float32 rounding. */
const ROUNDING = 1e-6;

function checkObjective(stage: string, iteration: number, objective: number, count: number): void {
  if (count > 0 && Number.isFinite(objective)) return;
  throw new SonorantError('bad-data', {
    where: stage,
    ...(count > 0
      ? {
          problem: `The objective is ${objective} at iteration ${iteration}.`,
          remedy: 'Check the starting model, and scale the data so that its squares fit in float32.',
        }
      : { problem: 'There is nothing to train on.', remedy: 'Give data with at least one frame of speech.' }),
  });
}

function describeAdjustments(history: readonly EmIteration[]): string[] {
  const totals = new Map<string, { most: number; iterations: number }>();
  for (const [name, count] of history.flatMap(({ adjustments }) => Object.entries(adjustments))) {
    const { most, iterations } = totals.get(name) ?? { most: 0, iterations: 0 };
    totals.set(name, { most: Math.max(most, count), iterations: iterations + 1 });
  }
  return [...totals].map(
    ([name, { most, iterations }]) =>
      `${name}: ${iterations > 1 ? 'up to ' : ''}${formatCount(most)}, in ${iterations} of ${history.length} iterations`,
  );
}

/** The options of the driver alone, out of a model's options. */
export function emOptionsOf(options: EmOptions, stage: string): EmOptions {
  const { iterations, tolerance, checkpoints } = options;
  return { ...workOf(options), iterations, tolerance, checkpoints, stage: options.stage ?? stage };
}

/**
 * Expectation-maximisation from `start`, for any model: the one driver behind every `train…` function. It
 * passes the shards through the executor, and gives the same bits on any executor, interrupted or not.
 */
export async function trainEm<Model, Prepared, Block, Posteriors extends EmPosteriors = EmStatistics>(
  steps: EmSteps<Model, Prepared, Block, Posteriors>,
  start: Model,
  data: EmData<Block>,
  options: EmOptions = {},
): Promise<EmResult<Model>> {
  const { stage = 'EM' } = options;
  const iterations = checkInteger('iterations', options.iterations ?? 50);
  const tolerance = checkNumber('tolerance', options.tolerance ?? 1e-5, 0);
  const work = workOf(options);
  const portable = steps.module !== undefined && steps.name !== undefined;
  if (!portable && data.shards.length > 1 && executorOf(work).concurrency > 1) {
    note(work, `${stage}: the steps give no module and name, so they run on this thread alone.`);
  }
  const shared =
    portable && data.shards.length > 1 ? { ...data, source: executorOf(work).share(data.source) } : data;
  const checkpoint = openCheckpoint<Model>(options.checkpoints, steps.arithmetic, () => ({
    steps: [steps.name, steps.settings],
    start,
    data: data.fingerprint(),
    iterations,
    tolerance,
  }));
  if (options.checkpoints !== undefined) markResumable(work.signal);
  const resumed = checkpoint.load();
  if (resumed) note(work, `${stage}: resuming after iteration ${resumed.history.length}.`);
  let state: EmState<Model> = resumed ?? { model: start, history: [], converged: false, restructured: false };

  const spares = trainingSpares(executorOf(work), steps.wide !== undefined);
  const total = iterations * data.shards.length;
  while (state.history.length < iterations && !state.converged) {
    throwIfCancelled(work.signal);
    const { model, history } = state;
    const iteration = history.length + 1;
    const sums = await expectation(steps, model, shared, {
      ...work,
      spares,
      check: iteration === 1,
      resumeFrom: state.partial,
      onShard(partial, whole) {
        // The stage is done only after its last update.
        reportProgress(
          work,
          stage,
          Math.min(history.length * data.shards.length + partial.shards, total - 0.5),
          total,
        );
        if (whole) checkpoint.saveIfDue({ ...state, partial });
      },
    });
    const objective = sums.objective / sums.count;
    checkObjective(stage, iteration, objective, sums.count);
    work.onEvent?.({ type: 'iteration', stage, iteration, objective });

    const previous = state.restructured ? undefined : history.at(-1)?.objective;
    const fell = previous !== undefined && objective < previous - ROUNDING * Math.max(Math.abs(previous), 1);
    if (fell && !steps.approximate) {
      warn(work, `${stage}: the objective fell from ${previous} to ${objective} at iteration ${iteration}.`);
    }
    const adjustments: Record<string, number> = {};
    let restructured = false;
    const updated = await steps.update(model, sums.statistics, {
      report(name, count) {
        if (count > 0) adjustments[name] = (adjustments[name] ?? 0) + count;
      },
      restructured: () => void (restructured = true),
      work,
    });
    // Without division, so that an objective of zero converges too.
    const settled =
      previous !== undefined && Math.abs(objective - previous) <= tolerance * Math.abs(previous);
    state = {
      model: updated,
      history: [...history, { iteration, objective, adjustments }],
      converged: tolerance > 0 && settled && !restructured,
      restructured,
    };
    checkpoint.saveIfDue(state);
  }
  spares.close();
  checkpoint.finish(state);
  reportProgress(work, stage, total, total);
  for (const line of describeAdjustments(state.history)) warn(work, `${stage}: ${line}.`);
  const model = steps.finish ? await steps.finish(state.model) : state.model;
  return { model, history: state.history, converged: state.converged };
}
