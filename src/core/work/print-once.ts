const printed = new Set<string>();
const MOST_PRINTED = 100;

/** The one thing that the library prints: a mistake in the calling program, which has no `onEvent` to hear it. */
export function printOnce(message: string): void {
  if (printed.has(message) || printed.size === MOST_PRINTED) return;
  printed.add(message);
  // eslint-disable-next-line no-console
  console.warn(`sonorant: ${message}`);
}
