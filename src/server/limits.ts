// What one request, and all of them together, may take.

export interface Limits {
  /** Of one request's body. */
  readonly maxMegabytes: number;
  /** Of one recording. */
  readonly maxSeconds: number;
  /** Requests beyond the one that each thread works on. */
  readonly maxWaiting: number;
  /** Live streams at once. */
  readonly maxLive: number;
}

export const DEFAULT_LIMITS: Limits = { maxMegabytes: 32, maxSeconds: 600, maxWaiting: 100, maxLive: 32 };

/** The bodies of all requests together may take this many times the largest one. */
export const BODIES_AT_ONCE = 8;
export const MOST_FILES = 32;
export const MOST_LIVE_MESSAGE_BYTES = 1e6;

export const TIMEOUT_SECONDS = {
  headers: 10,
  /** To send a whole request. */
  request: 60,
  /** Between two messages of a live stream. */
  live: 60,
  /** For the requests under way, once the server is told to stop. */
  stop: 60,
} as const;
