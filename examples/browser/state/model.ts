// The model in use. The earlier one goes on working until the next has loaded.
import { batch, signal } from '@preact/signals';
import type { WorkEvent } from 'sonorant/core';
import { openRecogniser, type OpenRecogniser } from 'sonorant/speakers';
import { plainError, type Failure } from '../wording.js';
import { createJob, type Run } from './job.js';
import { loadSettings, saveSettings, type ModelChoice } from './storage.js';

/** From site.js: the name of a model given to `npm run demo`, and a mirror of the hub. */
declare const SITE: { readonly givenModel?: string; readonly endpoint?: string };

export interface Model {
  readonly choice: ModelChoice;
  readonly recogniser: OpenRecogniser;
}

export const model = signal<Model>();
export const ownModel = signal<File>();
/** The one that is loading, if any. */
export const wanted = signal<ModelChoice>();
export const loading = createJob();

async function fetchFile(url: string, name: string, { signal }: Run): Promise<File> {
  const response = await fetch(url, { signal }).catch(() => undefined);
  if (!response?.ok)
    throw new Error(`The page's server did not send ${name}. Check that it is still running.`);
  return new File([await response.blob()], name);
}

async function open(choice: ModelChoice, own: File | undefined, run: Run): Promise<OpenRecogniser> {
  const file = choice === 'starter' ? await fetchFile('starter.safetensors', 'the starter model', run) : own;
  const source = choice === 'neural' || !file ? 'neural' : await file.arrayBuffer();
  const worker = (): Worker => new Worker('recogniser-worker.js', { type: 'module' });
  function onEvent(event: WorkEvent): void {
    if (event.type !== 'progress') return;
    if (event.done < event.total) run.report(event.stage, event.done / event.total);
    else run.report('Starting the model');
  }
  const options = { worker, onEvent, endpoint: SITE.endpoint, signal: run.signal };
  const recogniser = await openRecogniser(source, options).catch((error: Failure) => {
    const name = choice === 'own' ? own?.name : `The ${choice} model`;
    const what =
      choice === 'own' && error.code === 'bad-file'
        ? ' Choose a model.safetensors from “sonorant run”, or an ONNX speaker encoder.'
        : '';
    throw new Error(`${name} could not be loaded. ${error.problem ?? error.message}${what}`);
  });
  if (!run.signal.aborted && recogniser.model.sampleRate > 0) return recogniser;
  await recogniser.close();
  throw new Error(`${own?.name} takes embeddings, and the page has only audio. Choose another model.`);
}

async function switchTo(choice: ModelChoice, own: File | undefined, run: Run): Promise<void> {
  wanted.value = choice;
  try {
    const recogniser = await open(choice, own, run);
    const earlier = model.peek();
    batch(() => {
      model.value = { choice, recogniser };
      ownModel.value = own;
    });
    void earlier?.recogniser.close();
  } finally {
    if (!run.signal.aborted) wanted.value = undefined;
  }
}

export function cancelLoading(): void {
  loading.reset();
  wanted.value = undefined;
  if (!model.peek()) chooseModel('starter');
}

/** If it fails with no model to go back to, the starter takes its place. */
function load(work: (run: Run) => Promise<void>): void {
  void loading.start('Loading the model', (run) =>
    work(run).catch(async (error) => {
      run.note('error', plainError(error));
      if (!model.peek() && !run.signal.aborted) await switchTo('starter', ownModel.peek(), run);
    }),
  );
}

export function chooseModel(choice: ModelChoice, own = ownModel.peek()): void {
  if (choice === model.peek()?.choice && own === ownModel.peek()) return cancelLoading();
  load(async (run) => {
    await switchTo(choice, own, run);
    await saveSettings({ choice, ownModel: own });
  });
}

/** The model given to the server, or else the one last used here. */
export function restoreModel(): void {
  load(async (run) => {
    const { givenModel } = SITE;
    const saved = await loadSettings().catch(() => undefined);
    const own = givenModel ? await fetchFile('given-model', givenModel, run) : saved?.ownModel;
    ownModel.value = own;
    await switchTo(givenModel ? 'own' : (saved?.choice ?? 'starter'), own, run);
  });
}
