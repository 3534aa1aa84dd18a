// Any audio that the page is given, as a file that the library reads. The work is done in clip-worker.ts.
import { wrap, type Remote } from 'comlink';
import type { Audio } from 'sonorant/audio';
import type { Failure } from '../wording.js';
import { decodeInBrowser } from './browser-decoder.js';
import type { ClipJobs, Cut, Span } from './clip-worker.js';
import type { Script } from './sample-voices.js';

/** A voice gains little from more, so this limits both the microphone and what is heard of a file. */
export const LONGEST_CLIP_SECONDS = 60;

/** A chosen file, a recording from the microphone, or words for the synthetic voices. */
export type Source = File | (Audio & { readonly name: string }) | Script;

export const isSample = (source: Source): source is Script => 'lines' in source;

export interface Clip {
  readonly file: File;
  readonly seconds: number;
  readonly warnings: readonly string[];
}

const idle: Worker[] = [];

/** A worker that is cancelled is ended, so nothing waits behind a long file. */
async function inWorker<Result>(
  signal: AbortSignal,
  job: (jobs: Remote<ClipJobs>) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const worker = idle.pop() ?? new Worker('clip-worker.js', { type: 'module' });
  const settled = new AbortController();
  let isAlive = true;
  const ended = new Promise<never>((_, reject) => {
    function end(reason: unknown): void {
      isAlive = false;
      worker.terminate();
      reject(reason);
    }
    signal.addEventListener('abort', () => end(signal.reason), settled);
    worker.addEventListener(
      'error',
      () => end(new Error('Part of the page failed to load. Reload it.')),
      settled,
    );
  });
  try {
    return await Promise.race([ended, job(remoteOf(worker))]);
  } finally {
    settled.abort();
    if (isAlive) idle.push(worker);
  }
}

const remotes = new WeakMap<Worker, Remote<ClipJobs>>();

/** One for each worker: when a wrapper is collected, Comlink closes its worker's end. */
function remoteOf(worker: Worker): Remote<ClipJobs> {
  const remote = remotes.get(worker) ?? wrap<ClipJobs>(worker);
  remotes.set(worker, remote);
  return remote;
}

export function cutFile(file: File, span: Span, signal: AbortSignal): Promise<Cut> {
  return inWorker(signal, (jobs) => jobs.cut(file, span));
}

/** The whole of a source. Formats that Sonorant leaves to ffmpeg, such as a phone's .m4a, go through the browser. */
export async function fileOf(source: Source, signal: AbortSignal): Promise<File> {
  if (!(source instanceof File)) {
    const wav = await inWorker(signal, (jobs) =>
      isSample(source) ? jobs.synthesise(source) : jobs.encode(source),
    );
    return new File([wav], source.name);
  }
  try {
    await cutFile(source, { seconds: 0.01 }, signal);
    return source;
  } catch (error) {
    if ((error as Failure).code !== 'unsupported') throw error;
    return fileOf({ name: source.name, ...(await decodeInBrowser(source)) }, signal);
  }
}

/** The start of a source, as much as a voice is judged on. */
export async function clipOf(source: Source, signal: AbortSignal): Promise<Clip> {
  const whole = await fileOf(source, signal);
  const { wav, seconds, hasMore, warnings } = await cutFile(whole, { seconds: LONGEST_CLIP_SECONDS }, signal);
  const shortened =
    hasMore && source instanceof File ? [`Only the first minute of ${source.name} was used.`] : [];
  return { file: new File([wav], source.name, wav), seconds, warnings: [...shortened, ...warnings] };
}
