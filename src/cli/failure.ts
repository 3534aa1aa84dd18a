import { messageOf, SonorantError } from '../core/errors.js';
import { inCommandTerms } from './command-terms.js';
import { printable } from './print.js';

const EXIT_CANCELLED = 130;

/** Errors quote users' text, which may hold control characters, or a queue URL typed in the wrong place. */
export function printableError(text: string): string {
  // A typed password may hold spaces, and other text may hold an @, so each argument shows where its own ends.
  const credentials = process.argv.flatMap((word) => /rediss?:\/+(.+@)/is.exec(word)?.[1] ?? []);
  const masked = credentials.reduce((rest, secret) => rest.replaceAll(secret, '***@'), text);
  return printable(masked.replace(/(rediss?:\/+)\S*@/gi, '$1***@'));
}

function describe({ code, where, problem, remedy }: SonorantError): string {
  const details = { where, problem: inCommandTerms(problem), remedy: inCommandTerms(remedy) };
  return new SonorantError(code, details).message;
}

/** Prints why a command failed, and sets the exit status. */
export function reportFailure(error: unknown): void {
  const known = error instanceof SonorantError;
  const advice = known ? '' : ' This is a fault in Sonorant; SONORANT_DEBUG=1 shows where.';
  const isCancelled = known && error.code === 'cancelled';
  const lines = [
    isCancelled
      ? `Stopped. ${error.remedy}`
      : `error: ${known ? describe(error) : messageOf(error)}${advice}`,
  ];
  if (process.env.SONORANT_DEBUG && error instanceof Error) lines.push(String(error.stack));
  process.stderr.write(`${printableError(lines.join('\n'))}\n`);
  process.exitCode = isCancelled ? EXIT_CANCELLED : 1;
}
