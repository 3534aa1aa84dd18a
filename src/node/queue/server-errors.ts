// What a Redis server's refusals mean, and what to do about each.
import { messageOf, SonorantError } from '../../core/errors.js';
import { systemCodeOf } from '../files/file-errors.js';
import type { ServerAddress } from './server-address.js';

interface Refusal {
  readonly pattern: RegExp;
  readonly remedy: string;
  /** Whether it stays until someone changes the server's settings. */
  readonly lasts?: boolean;
}

const REFUSALS: readonly Refusal[] = [
  {
    // Inside a script, each version words it differently.
    pattern: /NOPERM|ACL failure|user executing the script can't/,
    remedy: 'Give its user the rules: +@all -@dangerous +client|setname ~bull:sonorant:* ~sonorant:*',
    lasts: true,
  },
  { pattern: /\bOOM\b/, remedy: 'It is out of memory: raise its maxmemory, or use a server of its own.' },
  { pattern: /READONLY/, remedy: 'It is a replica: give the address of its primary.' },
  { pattern: /MISCONF/, remedy: "It cannot save to its disk: start it with --save ''." },
  {
    pattern: /^(CROSSSLOT|CLUSTERDOWN|MOVED)/,
    remedy: 'Use a single server: cluster mode is not supported.',
    lasts: true,
  },
  {
    pattern: /unknown (Redis )?command/i,
    remedy:
      'Use Redis 6.2 or later, or Valkey, and give the address of the server itself, not of a sentinel.',
    lasts: true,
  },
];

const refusalOf = (error: unknown): Refusal | undefined =>
  REFUSALS.find(({ pattern }) => pattern.test(messageOf(error)));

/** Whether the server answered with an error, and not merely because it is starting or busy. */
export function isRefusal(error: unknown): boolean {
  return error instanceof Error && error.name === 'ReplyError' && !isBusy(error);
}

export const isBusy = (error: unknown): boolean => /^(LOADING|BUSY) /.test(messageOf(error));
export const isLasting = (error: unknown): boolean => isRefusal(error) && refusalOf(error)?.lasts === true;

/** What the server or the network said, without the arguments that a server may quote, or a script's hash. */
export function complaintOf(error: unknown, { options: { password } }: ServerAddress): string {
  const text = (messageOf(error) || String(systemCodeOf(error)))
    .replace(/, with args beginning with:.*| script: (\w+, )?on @.*/s, '')
    .replace(/^ERR Error running script .*?(@user_script: ?\d+: )+-?/, '')
    .trim()
    .replace(/\.$/, '');
  // Only these commands carry the password. Masking it in other replies would garble them, and give it away.
  const command = (error as { command?: { name?: string } } | undefined)?.command?.name ?? '';
  return password && /^(auth|hello)$/i.test(command) ? text.replaceAll(password, '***') : text;
}

// The client's own error holds the command's arguments, so it is not kept as the cause.
export function serverFailure(error: unknown, address: ServerAddress): SonorantError {
  const complaint = complaintOf(error, address);
  const failure = (problem: string, remedy: string): SonorantError =>
    new SonorantError('executor', { where: address.shown, problem: `The queue server ${problem}.`, remedy });
  if (/NOAUTH|WRONGPASS|invalid password/i.test(messageOf(error))) {
    return failure(
      address.options.password ? 'refused the user or password' : 'wants a password',
      'Give it in SONORANT_QUEUE_PASSWORD, or in the URL.',
    );
  }
  if (isRefusal(error))
    return failure(`refused a command (${complaint})`, refusalOf(error)?.remedy ?? 'Check its log.');
  return failure(
    `cannot be reached (${complaint})`,
    /certificate|ssl|tls/i.test(complaint)
      ? 'Check that it serves TLS, and check SONORANT_QUEUE_CA, SONORANT_QUEUE_CERT and SONORANT_QUEUE_KEY.'
      : 'Start redis-server there, and check the host, the port and whether it needs rediss://.',
  );
}
