/** What kind of thing went wrong. Programs may rely on these; messages are for people and may be reworded. */
export type ErrorCode =
  /** A path does not exist. */
  | 'missing-file'
  /** A file is empty, damaged, ambiguous or not what it should be. */
  | 'bad-file'
  /** An option or argument is invalid. */
  | 'bad-option'
  /** The data is readable but cannot serve this job: silent, too little, not finite, wrongly shaped. */
  | 'bad-data'
  /** Two things were made with different settings or from different data. */
  | 'mismatch'
  /** Valid input that needs a feature, package or program that is not here. */
  | 'unsupported'
  /** Past a stated limit, or more than memory or disk can hold. */
  | 'limit'
  /** The output belongs to someone else, or another process is writing it. */
  | 'conflict'
  /** The operating system refused a read or write. */
  | 'io'
  /** A thread, queue worker or queue server failed. */
  | 'executor'
  /** The caller's signal was aborted. */
  | 'cancelled';

export interface ErrorDetails {
  /** The file, row or item, such as `train.csv, row 214`. */
  readonly where?: string;
  /** One sentence on what is wrong. */
  readonly problem: string;
  /** One sentence on what to do. */
  readonly remedy: string;
  /** A finer kind than the code, where programs need one, such as `silence` or `not-finite`. */
  readonly reason?: string;
  readonly cause?: unknown;
}

/** Every failure that is the input's or the environment's, rather than a fault in Sonorant. */
export class SonorantError extends Error {
  override readonly name = 'SonorantError';
  readonly code: ErrorCode;
  readonly where: string | undefined;
  readonly problem: string;
  readonly remedy: string;
  readonly reason: string | undefined;

  constructor(code: ErrorCode, { where, problem, remedy, reason, cause }: ErrorDetails) {
    super(
      `${where ? `${where}: ` : ''}${problem}${problem.endsWith('\n') ? '' : ' '}${remedy}`,
      cause === undefined ? undefined : { cause },
    );
    this.code = code;
    this.where = where;
    this.problem = problem;
    this.remedy = remedy;
    this.reason = reason;
  }
}

/** The same error with an outer place in front, such as the manifest row of a bad file. */
export function locatedAt(where: string, error: SonorantError, remedy: string = error.remedy): SonorantError {
  const inner = error.where && error.where !== where ? `: ${error.where}` : '';
  return new SonorantError(error.code, {
    where: where + inner,
    problem: error.problem,
    remedy,
    reason: error.reason,
    cause: error.cause,
  });
}

/** Ends a switch over a stored union: the compiler checks that no case is missing, and a strange one is refused. */
export function refuseUnknown(what: string, value: never, field: string): never {
  throw new SonorantError('unsupported', {
    problem: `The ${what} is ${JSON.stringify((value as Record<string, unknown>)[field])}, which is unknown.`,
    remedy: 'If a later Sonorant made it, upgrade. Otherwise make it again.',
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An error as plain data, because structured cloning and JSON both drop its fields. */
export type PlainError =
  | ({ readonly code: ErrorCode } & Omit<ErrorDetails, 'cause'>)
  | { readonly code?: undefined; readonly name: string; readonly message: string; readonly stack?: string };

export function errorToPlain(error: unknown): PlainError {
  if (error instanceof SonorantError) {
    const { code, where, problem, remedy, reason } = error;
    return { code, where, problem, remedy, reason };
  }
  const { name, message, stack } = error instanceof Error ? error : new Error(String(error));
  return { name, message, stack };
}

export function errorFromPlain(plain: PlainError): Error {
  return plain.code ? new SonorantError(plain.code, plain) : Object.assign(new Error(plain.message), plain);
}
