import { SonorantError } from '../core/errors.js';
import type { OperatingPoint } from '../evaluation/rates/error-curve.js';
import type { Evaluation } from '../evaluation/rates/evaluate.js';
import { formatPercent } from '../core/text/percent.js';
import { probit } from '../evaluation/rates/probit.js';
import { clamp } from '../numeric/clamp.js';
import type { Axis, Tick } from './axis.js';
import { drawChart, haloText, plotFrame, polyline, type Area, type PlotOptions } from './chart.js';
import { MUTED, seriesColour } from './colours.js';
import { markup, shorten, type Content, type Markup } from './markup.js';

/** A system to draw: the result of `evaluateTrials`, and optionally a name. */
export interface DetCurve extends Pick<Evaluation, 'det' | 'eer' | 'atThreshold'> {
  readonly name?: string;
}

/** Tick values, by priority: later ones are dropped if their labels would overlap. */
const TICK_RATES = [
  0.01, 0.1, 0.001, 0.0001, 0.4, 0.8, 0.05, 0.2, 0.02, 0.6, 0.9, 0.005, 0.002, 0.95, 0.0005,
];
const PIECES_OF_A_TIE = 32;

function rateAxis(label: string, lowest: number, highest: number, pixels: number): Axis {
  const [low, high] = [probit(lowest), probit(highest)];
  const ticks: Tick[] = [];
  for (const rate of TICK_RATES) {
    const value = probit(rate);
    const free = ticks.every((tick) => (Math.abs(tick.value - value) / (high - low)) * pixels > 30);
    if (rate >= lowest && rate <= highest && free)
      ticks.push({ value, text: formatPercent(rate).slice(0, -1) });
  }
  return { label, low, high, ticks };
}

/** False-accept and miss rates along the curve. A tie is straight in rates, so it bends on these axes. */
function ratesAlong(det: readonly OperatingPoint[]): [number, number][] {
  const corners = [...det, { falseAcceptRate: 0, missRate: 1 }];
  return corners.flatMap((to, i) => {
    const from = corners[Math.max(i - 1, 0)];
    const [across, up] = [to.falseAcceptRate - from.falseAcceptRate, to.missRate - from.missRate];
    const pieces = Math.min(-across, up) > 0.005 ? PIECES_OF_A_TIE : 1;
    return Array.from({ length: pieces }, (_, piece): [number, number] => {
      // Shorter pieces at the ends, where the axes stretch most.
      const left = (1 + Math.cos((Math.PI * (piece + 1)) / pieces)) / 2;
      return [to.falseAcceptRate - left * across, to.missRate - left * up];
    });
  });
}

/** The DET plot as markup, for pages. */
export function drawDet(curves: readonly DetCurve[], options: PlotOptions): Markup {
  if (curves.length === 0) {
    throw new SonorantError('bad-data', {
      problem: 'There is no curve to draw.',
      remedy: 'Give at least one.',
    });
  }
  const lowest = curves.some(({ eer }) => eer > 0 && eer < 0.005) ? 0.00005 : 0.0005;
  // Room for the misses at few false accepts, which run to several times the EER, and for each threshold.
  const needed = Math.max(
    ...curves.flatMap(({ eer, atThreshold: at }) => [
      Math.min(6 * eer, eer + 0.5),
      at?.missRate ?? 0,
      at?.falseAcceptRate ?? 0,
    ]),
  );
  const highest = [0.5, 0.85].find((rate) => rate > needed) ?? 0.97;
  const frame = plotFrame(options, 560, 560);
  // Rates off the axes, zero among them, are drawn along the edge.
  const deviate = (rate: number): number => probit(clamp(rate, lowest, 1 - 1e-6));

  function drawCurve({ det, eer, atThreshold }: DetCurve, index: number, { x, y, width }: Area): Content {
    const colour = seriesColour(index);
    const place = (falseAccepts: number, misses: number): [number, number] => [
      Math.max(x(deviate(falseAccepts)), 1.5),
      Math.min(y(deviate(misses)), y(deviate(0)) - 1.5),
    ];
    const [cx, cy] = place(eer, eer);
    const chosen = atThreshold && place(atThreshold.falseAcceptRate, atThreshold.missRate);
    return [
      polyline(
        ratesAlong(det).map((point) => place(...point)),
        colour,
      ),
      markup`<circle cx="${cx}" cy="${cy}" r="4.5" fill="${colour}" stroke="#fff" stroke-width="1.5"/>`,
      chosen &&
        markup`<path d="M${chosen[0] - 6} ${chosen[1]}l6-6 6 6-6 6z" fill="#fff" stroke="${colour}" stroke-width="2"/>`,
      chosen &&
        curves.length === 1 &&
        haloText('threshold', Math.min(chosen[0] + 9, width - 64), chosen[1] - 9, 'start'),
    ];
  }

  return drawChart(
    {
      ...frame,
      description: 'Detection error trade-off: misses against false accepts',
      x: rateAxis('False accepts (%)', lowest, highest, frame.width - 80),
      y: rateAxis('Misses (%)', lowest, highest, frame.height - 80),
      legend: curves.map(({ name, eer }, index) => ({
        text: `${name ? `${shorten(name, 40)}: ` : ''}EER ${formatPercent(eer)}`,
        colour: seriesColour(index),
      })),
    },
    (area) => [
      markup`<path d="M0 ${area.height}L${area.width} 0" stroke="${MUTED}" stroke-dasharray="2 4" opacity=".6"/>`,
      curves.map((curve, index) => drawCurve(curve, index, area)),
    ],
  );
}

/** SVG of detection error trade-off curves, on normal-deviate axes (Martin et al., 1997). A dot marks each EER. */
export function plotDet(curves: readonly DetCurve[], options: PlotOptions = {}): string {
  return drawDet(curves, options).source;
}
