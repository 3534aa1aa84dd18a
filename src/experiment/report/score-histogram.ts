import type { LabelledScores } from '../../evaluation/trials/trials.js';
import { clamp } from '../../numeric/clamp.js';
import { extentOf } from '../../plots/axis.js';
import { drawChart, haloText, textWidth, type Area } from '../../plots/chart.js';
import { BLUE, INK, ORANGE } from '../../plots/colours.js';
import { markup, type Markup } from '../../plots/markup.js';

/** Scores further than this many deviations from the mean of their kind go in the end bins. */
const REACH = 5;

function rangeOf({ scores, isTarget }: LabelledScores): { low: number; high: number; counts: number[] } {
  const [counts, sums, squares] = [0, 1, 2].map(() => [0, 0]);
  for (let i = 0; i < scores.length; i++) {
    const kind = isTarget[i] ? 1 : 0;
    counts[kind]++;
    sums[kind] += scores[i] - scores[0];
    squares[kind] += (scores[i] - scores[0]) ** 2;
  }
  const ends = [0, 1].flatMap((kind) => {
    const mean = sums[kind] / counts[kind];
    const deviation = Math.sqrt(Math.max(squares[kind] / counts[kind] - mean ** 2, 0));
    return [-REACH, REACH].map((reach) => scores[0] + mean + reach * deviation);
  });
  const [all, usual] = [extentOf(scores), extentOf(ends)];
  return { low: Math.max(all.low, usual.low), high: Math.min(all.high, usual.high), counts };
}

/** Histograms of the impostor and the target scores, each as shares of its own kind, and a threshold. */
export function drawScoreHistogram(
  trials: LabelledScores,
  {
    threshold,
    thresholdName,
    scoreName,
    size,
  }: { threshold: number; thresholdName: string; scoreName: string; size: number },
): Markup {
  const { counts, ...range } = rangeOf(trials);
  const { low, high } = extentOf([range.low, range.high, threshold], 0.03);
  const bins = Math.round(clamp(3 * Math.sqrt(Math.min(...counts)), 20, 70));
  const percents = [0, 1].map(() => new Float64Array(bins));
  for (let i = 0; i < trials.scores.length; i++) {
    const kind = trials.isTarget[i] ? 1 : 0;
    const bin = Math.floor((bins * (trials.scores[i] - low)) / (high - low));
    percents[kind][clamp(bin, 0, bins - 1)] += 100 / counts[kind];
  }
  const outline = (kind: number, colour: string, { y, width, height }: Area): Markup => {
    const steps = Array.from(
      percents[kind],
      (percent, bin) => markup`V${y(percent)}H${((bin + 1) * width) / bins}`,
    );
    return markup`<path d="M0 ${height}${steps}V${height}" fill="${colour}" fill-opacity=".3" stroke="${colour}" stroke-width="1.5"/>`;
  };
  return drawChart(
    {
      width: size,
      height: size,
      description: 'Histograms of impostor and same-speaker scores',
      x: { label: scoreName, low, high },
      y: { label: 'Share of trials (%)', low: 0, high: 1.15 * Math.max(...percents[0], ...percents[1]) },
      legend: [
        { text: 'Impostors', colour: ORANGE },
        { text: 'True speakers', colour: BLUE },
      ],
    },
    (area) => {
      const at = area.x(threshold);
      const label = `${thresholdName} ${formatScore(threshold)}`;
      const half = textWidth(label) / 2;
      return [
        outline(0, ORANGE, area),
        outline(1, BLUE, area),
        markup`<path d="M${at} 21V${area.height}" stroke="${INK}" stroke-width="1.5" stroke-dasharray="5 4"/>`,
        haloText(label, clamp(at, half + 2, area.width - half - 2), 15, 'middle'),
      ];
    },
  );
}

/** Three or more significant digits, with a true minus sign. */
export function formatScore(score: number): string {
  return (Math.abs(score) >= 1 && Math.abs(score) < 1e9 ? score.toFixed(2) : score.toPrecision(3)).replace(
    /^-/,
    '−',
  );
}
