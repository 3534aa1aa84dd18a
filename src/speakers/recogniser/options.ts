// The options of an open recogniser, and of each call to it.
import type { HubOptions } from '../../core/io/hub-file.js';
import type { DeviceOption } from '../../core/work/work.js';
import type { OnnxRuntime } from '../../numeric/onnx/runtime.js';
import type { ReadingOptions } from './listener.js';
import type { DetectorOption } from './resolve-detector.js';

/** What Sonorant uses of a browser's `Worker`. */
export interface WebWorker {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  addEventListener(type: 'message' | 'error', listener: (event: object) => void): void;
  terminate(): void;
}

export interface OpenRecogniserOptions extends HubOptions, DetectorOption, DeviceOption {
  /**
   * For a neural model or a GPU on the calling thread, since a runtime cannot be sent to a worker. By default
   * `onnxruntime-node` is imported, or else `onnxruntime-web`.
   */
  readonly runtime?: OnnxRuntime;
  /** The most workers, started as they are needed: by default one a core in Node, and two in a page. 0 is the calling thread. */
  readonly threads?: number;
  /** How many calls may wait for a worker: 1,000 by default. One more is refused, with the reason `busy`. */
  readonly maxWaiting?: number;
  /** In a browser: starts a worker whose script calls `serveRecogniser`. */
  readonly worker?: () => WebWorker;
}

export interface ListeningOptions extends ReadingOptions {
  /** Refuses a longer recording with the reason `too-long`, having decoded no more than this. */
  readonly maxSeconds?: number;
  /** Aborting rejects the call at once, with the code `cancelled`. */
  readonly signal?: AbortSignal;
}

export interface EmbedOptions extends ListeningOptions {
  /** For a neural model: leaves out silence and tones, as enrollment does. By default all the audio goes in, as in other toolkits. */
  readonly speechOnly?: boolean;
}
