// Each failure as an HTTP status and a JSON body.
import { SonorantError, type ErrorCode } from '../core/errors.js';

/** The server's own reasons, and those of the library that have a status of their own. */
const REASON_STATUS = {
  'no-token': 401,
  'foreign-origin': 403,
  'foreign-host': 403,
  'no-route': 404,
  'unknown-speaker': 404,
  'nobody-enrolled': 404,
  'wrong-method': 405,
  'too-large': 413,
  'too-long': 413,
  'not-websocket': 426,
  busy: 503,
  locked: 503,
  stopping: 503,
} as const;

const CODE_STATUS: Readonly<Record<ErrorCode, number>> = {
  'bad-option': 400,
  conflict: 409,
  limit: 413,
  unsupported: 415,
  'bad-file': 422,
  'bad-data': 422,
  mismatch: 422,
  cancelled: 499,
  'missing-file': 500,
  io: 500,
  executor: 500,
};

/** The library's remedies name options that a client does not have. */
const REMEDIES: Readonly<Record<string, string>> = {
  'too-long': 'Send a shorter recording, or start the server with a higher --max-seconds.',
  'unknown-speaker': 'Enroll them first. GET /speakers lists who is enrolled.',
  'not-audio': "Send an audio file's bytes, or describe bare samples with `format` and `sampleRate`.",
  busy: 'Try again shortly.',
  locked: 'Try again shortly.',
};

type Reason = keyof typeof REASON_STATUS;

export function refusal(
  code: ErrorCode,
  reason: Reason | undefined,
  problem: string,
  remedy: string,
): SonorantError {
  return new SonorantError(code, { problem, remedy, reason });
}

export const busy = (problem: string): SonorantError => refusal('limit', 'busy', problem, REMEDIES.busy);

export interface Failure {
  readonly status: number;
  readonly error: { readonly code: string; readonly reason?: string; readonly message: string };
}

const FAULT: Failure = {
  status: 500,
  error: { code: 'server', message: 'The server failed, and its log says why. Try again.' },
};

/** A client is told nothing of the server's files: neither `speakersPath` nor what is wrong with it. */
export function failureOf(error: unknown, speakersPath: string): Failure {
  if (!(error instanceof SonorantError)) return FAULT;
  const { code, reason, where, problem } = error;
  const status: number =
    reason !== undefined && reason in REASON_STATUS ? REASON_STATUS[reason as Reason] : CODE_STATUS[code];
  const isOfFile = where?.startsWith(speakersPath);
  if (status === 500 || (isOfFile && code !== 'bad-option' && code !== 'conflict')) return FAULT;
  const remedy = REMEDIES[reason ?? ''] ?? error.remedy;
  const { message } = new SonorantError(code, { where: isOfFile ? undefined : where, problem, remedy });
  return { status, error: { code, reason, message } };
}
