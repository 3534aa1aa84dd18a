import { defineTask, inlineExecutor, type Executor } from '../../core/work/executor.js';
import { fingerprint } from '../../core/fingerprint.js';
import { executorOf, workOf, type WorkOptions } from '../../core/work/work.js';
import type { Dataset } from './dataset.js';
import { followRecipe, hasTrait, plainRecipe, type PlainRecipe } from './recipe.js';

/** What a task's input holds in place of a dataset. */
export type DatasetHandle<Shared> =
  { readonly dataset: Shared } | { readonly key: string; readonly recipe: PlainRecipe };

export interface SharedDataset<Shared> {
  readonly handle: DatasetHandle<Shared>;
  /** Where tasks that take the handle must run: inline, if the dataset cannot leave this thread. */
  readonly work: WorkOptions & { readonly executor: Executor };
}

const MOST_KEPT_BY_A_THREAD = 8;
const made = new Map<string, Promise<Dataset<unknown>>>();

/** Prepares a dataset for use in tasks. */
export function shareDataset<Shared extends Dataset<unknown>>(
  dataset: Shared,
  work: WorkOptions,
): SharedDataset<Shared> {
  const executor = executorOf(work);
  if (executor === inlineExecutor || hasTrait(dataset, 'local')) {
    // Inline tasks still gain from overlapping when they wait, as a cache waits for its threads.
    const here = { ...inlineExecutor, concurrency: executor.concurrency };
    return { handle: { dataset }, work: { ...workOf(work), executor: here } };
  }
  const recipe = plainRecipe(dataset);
  const handle = { key: fingerprint(recipe), recipe: executor.share(recipe) };
  return { handle, work: { ...workOf(work), executor } };
}

/** The dataset behind a handle. A thread makes it once, and keeps the few that it used last. */
export async function openHandle<Shared>(handle: DatasetHandle<Shared>): Promise<Shared> {
  if ('dataset' in handle) return handle.dataset;
  const dataset = made.get(handle.key) ?? followRecipe(handle.recipe);
  made.delete(handle.key);
  made.set(handle.key, dataset);
  if (made.size > MOST_KEPT_BY_A_THREAD) made.delete(made.keys().next().value as string);
  try {
    return (await dataset) as Shared;
  } catch (error) {
    made.delete(handle.key);
    throw error;
  }
}

export interface ItemRequest {
  readonly handle: DatasetHandle<Dataset<unknown>>;
  readonly index: number;
  readonly epoch: number;
}

export const getItem = defineTask(import.meta.url, 'getItem', async ({ handle, index, epoch }: ItemRequest) =>
  (await openHandle(handle)).get(index, epoch),
);
