/** A fraction as a percentage of three significant digits at most: `4.15%`, `0.001%`, `50%`. */
export function formatPercent(fraction: number): string {
  return `${Number((100 * fraction).toPrecision(3))}%`;
}
