export const INK = '#1c2430';
export const MUTED = '#5b6675';
export const GRID = '#e4e8ee';
export const BLUE = '#2563c9';
export const ORANGE = '#d9660f';
export const GREEN = '#12876f';
export const RED = '#c93a4b';

const SERIES = [BLUE, ORANGE, GREEN, RED, '#7d54c4', '#8a6a3b', '#c850a8', '#1592b0', '#7f8f12', '#566173'];

/** Colours that stay apart on white. They repeat after ten. */
export function seriesColour(index: number): string {
  return SERIES[index % SERIES.length];
}

/** Evenly spaced samples of viridis (van der Walt and Smith, CC0), whose lightness rises steadily. */
const VIRIDIS = [
  0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c, 0x22a884, 0x44bf70, 0x7ad151, 0xbddf26,
  0xfde725,
];

/** Red, green and blue, from 0 to 255, for a level from 0 to 1. */
export function heatColour(level: number): number[] {
  const position = level * (VIRIDIS.length - 1);
  const below = Math.min(Math.floor(position), VIRIDIS.length - 2);
  return [16, 8, 0].map((shift) => {
    const [from, to] = [VIRIDIS[below], VIRIDIS[below + 1]].map((colour) => (colour >> shift) & 0xff);
    return Math.round(from + (position - below) * (to - from));
  });
}
