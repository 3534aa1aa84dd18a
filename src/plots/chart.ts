// The frame of every plot: title, legend, axes and grid, around marks that the caller draws.
import { checkInteger } from '../core/options.js';
import { ticksOf, type Axis } from './axis.js';
import { GRID, INK, MUTED } from './colours.js';
import { markup, shorten, type Content, type Markup } from './markup.js';

/** The size, in pixels, and the heading of a plot. */
export interface PlotOptions {
  readonly title?: string;
  readonly width?: number;
  readonly height?: number;
}

export interface Chart extends PlotOptions {
  readonly width: number;
  readonly height: number;
  /** What a screen reader says. */
  readonly description: string;
  readonly x: Axis;
  readonly y: Axis;
  readonly legend?: readonly { readonly text: string; readonly colour: string }[];
  /** Room kept free beside and above the data, for `around` to draw in. */
  readonly margin?: { readonly right?: number; readonly top?: number };
}

/** The rectangle that holds the data, with its top left corner at 0, 0. */
export interface Area {
  readonly width: number;
  readonly height: number;
  readonly x: (value: number) => number;
  readonly y: (value: number) => number;
}

const FONT_SIZE = 13;
const LINE = 20;

/** A generous guess, since the viewer chooses the font. */
export function textWidth(text: string, fontSize = FONT_SIZE): number {
  let ems = 0;
  for (const char of text) ems += char >= '\u2e80' ? 1 : /[A-Zmw%]/.test(char) ? 0.74 : 0.57;
  return ems * fontSize;
}

/** A whole SVG picture on white. */
export function picture(width: number, height: number, description: string, content: Content): Markup {
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"
    viewBox="0 0 ${width} ${height}" role="img" aria-label="${description}" fill="${INK}"
    font-family="Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif" font-size="${FONT_SIZE}"><rect
    width="${width}" height="${height}" fill="#fff"/>${content}</svg>`;
}

/** A line through points given in pixels. */
export function polyline(points: readonly (readonly [number, number])[], colour: string, width = 2): Markup {
  return markup`<polyline points="${points.map(([x, y]) => markup`${x},${y} `)}" fill="none"
    stroke="${colour}" stroke-width="${width}" stroke-linejoin="round" stroke-linecap="round"/>`;
}

/** Text with a white edge, which keeps it legible over marks. */
export function haloText(
  text: string,
  x: number,
  y: number,
  anchor: 'start' | 'middle' | 'end',
  colour = INK,
): Markup {
  return markup`<text x="${x}" y="${y}" text-anchor="${anchor}" fill="${colour}" stroke="#fff" stroke-width="3"
    stroke-linejoin="round" paint-order="stroke">${text}</text>`;
}

function drawHeading({ title, legend = [], width }: Chart, left: number): { height: number; drawn: Content } {
  const fit = (text: string, size: number): string =>
    shorten(text, Math.floor((width - left - 20) / (0.56 * size)));
  let baseline = title ? LINE + 2 : 0;
  const drawn = [
    title
      ? markup`<text x="${left}" y="${LINE}" font-size="15" font-weight="bold">${fit(title, 15)}</text>`
      : '',
  ];
  let x = Infinity;
  for (const entry of legend) {
    const text = fit(entry.text, FONT_SIZE);
    if (x + 16 + textWidth(text) > width) [x, baseline] = [left, baseline + LINE];
    drawn.push(markup`<rect x="${x}" y="${baseline - 10}" width="11" height="11" rx="2"
      fill="${entry.colour}"/><text x="${x + 16}" y="${baseline}">${text}</text>`);
    x += 30 + textWidth(text);
  }
  return { height: baseline + 12, drawn };
}

/** Draws a chart. `marks` are clipped to the data's area; `around` shares its coordinates and is not. */
export function drawChart(
  chart: Chart,
  marks: (area: Area) => Content,
  around?: (area: Area) => Content,
): Markup {
  const yTicks = ticksOf(chart.y, (chart.height - 70) / 50);
  const left = 34 + yTicks.reduce((widest, { text }) => Math.max(widest, textWidth(text)), 0);
  const heading = drawHeading(chart, left);
  const top = heading.height + (chart.margin?.top ?? 0);
  const width = chart.width - left - 18 - (chart.margin?.right ?? 0);
  // A long legend makes the picture taller rather than the data flatter.
  const height = Math.max(chart.height - top - 48, chart.height / 2);
  const area: Area = {
    width,
    height,
    x: (value) => ((value - chart.x.low) / (chart.x.high - chart.x.low)) * width,
    y: (value) => ((chart.y.high - value) / (chart.y.high - chart.y.low)) * height,
  };
  const xTicks = ticksOf(chart.x, width / 75);
  const grid = [
    xTicks.map(({ value }) => markup`M${area.x(value)} 0v${height + 5}`),
    yTicks.map(({ value }) => markup`M-5 ${area.y(value)}h${width + 5}`),
  ];
  const xTexts = xTicks.map(
    ({ value, text }) => markup`<text x="${area.x(value)}" y="${height + 19}">${text}</text>`,
  );
  const yTexts = yTicks.map(
    ({ value, text }) => markup`<text x="-8" y="${area.y(value) + 4.5}">${text}</text>`,
  );
  const label = (text: string, length: number): string => shorten(text, Math.floor((length + 60) / 7));
  return picture(
    chart.width,
    top + height + 48,
    chart.description,
    markup`${heading.drawn}<g transform="translate(${left} ${top})">
      <path d="${grid}" stroke="${GRID}" fill="none"/>
      <svg width="${width}" height="${height}" overflow="hidden">${marks(area)}</svg>
      <rect width="${width}" height="${height}" fill="none" stroke="#b4bdc9"/>
      <g fill="${MUTED}" text-anchor="middle">${xTexts}</g><g fill="${MUTED}" text-anchor="end">${yTexts}</g>
      <text x="${width / 2}" y="${height + 39}" text-anchor="middle">${label(chart.x.label, width)}</text>
      <text transform="translate(${17 - left} ${height / 2}) rotate(-90)"
        text-anchor="middle">${label(chart.y.label, height)}</text>${around?.(area)}</g>`,
  );
}

/** The caller's title and size, checked, over a plot's own size. */
export function plotFrame(options: PlotOptions, width: number, height: number): Required<PlotOptions> {
  return {
    title: options.title ?? '',
    width: checkInteger('width', options.width ?? width, 280, 8000),
    height: checkInteger('height', options.height ?? height, 180, 8000),
  };
}
