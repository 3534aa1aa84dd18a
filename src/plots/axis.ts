export interface Tick {
  readonly value: number;
  readonly text: string;
}

export interface Axis {
  readonly label: string;
  readonly low: number;
  readonly high: number;
  /** By default, round numbers. */
  readonly ticks?: readonly Tick[];
  /** Keeps the default ticks to whole numbers. */
  readonly whole?: boolean;
}

/** Below this, the steps between ticks would underflow. */
const LEAST_SPAN = 1e-290;

/** The least and greatest finite values, moved apart if they are equal, and then by `margin` of their distance. */
export function extentOf(values: ArrayLike<number>, margin = 0): { low: number; high: number } {
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    low = Math.min(low, values[i]);
    high = Math.max(high, values[i]);
  }
  if (low > high) return { low: 0, high: 1 };
  const flat = high - low <= Math.max(1e-12 * Math.abs(high), LEAST_SPAN);
  const pad = flat ? (Math.abs(high) > LEAST_SPAN ? Math.abs(high) / 100 : 1) : margin * (high - low);
  return { low: low - pad, high: high + pad };
}

function formatTick(value: number, step: number): string {
  const power = Math.floor(Math.log10(step) + 1e-9);
  const plain = power > -6 && power < 6 && Math.abs(value) < 1e15;
  const text = plain
    ? value.toFixed(Math.max(0, -power))
    : Number(value.toPrecision(13))
        .toExponential()
        .replace(/^0e\+0$/, '0')
        .replace('e+', 'e');
  return text.replace('-', '−');
}

/** About `count` ticks, a step of 1, 2 or 5 times a power of ten apart. */
export function ticksOf({ low, high, ticks, whole }: Axis, count: number): readonly Tick[] {
  if (ticks) return ticks;
  const rough = Math.max((high - low) / Math.max(count, 2), whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => 1.5 * multiple * power >= rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => {
    const value = (first + i) * step + 0;
    return { value, text: formatTick(value, step) };
  });
}
