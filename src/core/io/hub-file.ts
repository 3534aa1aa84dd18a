// A pinned file on the Hugging Face hub.
import { concatBytes } from '../arrays/bytes.js';
import { messageOf, SonorantError } from '../errors.js';
import { checksumOf } from '../fingerprint.js';
import { formatBytes } from '../text/text.js';
import { throwIfCancelled } from '../work/executor.js';
import { reportProgress, type WorkOptions } from '../work/work.js';
import { memorySource } from './files.js';

export interface HubFile {
  readonly repository: string;
  readonly path: string;
  /** A commit, so that the file cannot change. */
  readonly revision: string;
  readonly size: number;
  readonly sha256: string;
  /** A sentence on what to do if it cannot be had. */
  readonly alternative: string;
}

export interface HubOptions extends Pick<WorkOptions, 'signal' | 'onEvent'> {
  /** A mirror of https://huggingface.co. */
  readonly endpoint?: string;
  /** A Hugging Face access token. In Node, `HF_TOKEN` by default. */
  readonly token?: string;
}

/** A download that gives nothing for this long has stalled. */
const STALL_MILLISECONDS = 60_000;

export function hubUrl({ repository, revision, path }: HubFile, endpoint = 'https://huggingface.co'): string {
  return `${endpoint.replace(/\/+$/, '')}/${repository}/resolve/${revision}/${path}`;
}

export function isIntact(file: HubFile, bytes: Uint8Array): boolean {
  return bytes.length === file.size && checksumOf(memorySource(bytes, file.path)) === file.sha256;
}

/** The file's bytes, checked against its size and checksum. */
export async function downloadHubFile(file: HubFile, options: HubOptions): Promise<Uint8Array> {
  const { signal, token } = options;
  const refuse = (problem: string, cause?: unknown): SonorantError =>
    new SonorantError('io', {
      where: `${file.repository}/${file.path}`,
      problem,
      remedy: file.alternative,
      cause,
    });
  const stalled = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  function expectMore(): void {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(new Error('nothing came for a minute')), STALL_MILLISECONDS);
  }

  const parts: Uint8Array[] = [];
  let size = 0;
  try {
    expectMore();
    // On a redirect to another host, fetch drops the token.
    const response = await fetch(hubUrl(file, options.endpoint), {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      signal: signal ? AbortSignal.any([signal, stalled.signal]) : stalled.signal,
    });
    if (!response.ok || !response.body)
      throw refuse(`The download was refused, with status ${response.status}.`);
    const reader = response.body.getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      if ((size += part.value.length) > file.size)
        throw refuse(`The server sent more than the file's ${formatBytes(file.size)}.`);
      parts.push(part.value);
      reportProgress(options, `Downloading ${formatBytes(file.size)}`, size, file.size);
      expectMore();
    }
  } catch (error) {
    throwIfCancelled(signal);
    if (error instanceof SonorantError) throw error;
    if (size === 0)
      throw refuse(`The download failed: ${messageOf((error as Error).cause ?? error)}.`, error);
  } finally {
    clearTimeout(timer);
    stalled.abort();
  }
  if (size < file.size)
    throw refuse(`The download stopped after ${formatBytes(size)} of ${formatBytes(file.size)}.`);
  const bytes = concatBytes(parts);
  if (isIntact(file, bytes)) return bytes;
  throw refuse('The download does not match its checksum, and was thrown away.');
}

/** The same through the browser's cache, where there is one. */
export async function fetchHubFile(file: HubFile, options: HubOptions): Promise<Uint8Array> {
  const cache = await globalThis.caches?.open('sonorant').catch(() => undefined);
  const key = hubUrl(file);
  const kept = await (await cache?.match(key))?.arrayBuffer();
  if (kept && isIntact(file, new Uint8Array(kept))) return new Uint8Array(kept);
  const bytes = await downloadHubFile(file, options);
  // A full cache only means another download next time.
  await cache?.put(key, new Response(bytes as BodyInit)).catch(() => {});
  return bytes;
}
