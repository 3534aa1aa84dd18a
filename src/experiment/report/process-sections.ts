// The parts of the report that say what went in and what was done.
import { formatCount, formatDuration } from '../../core/text/text.js';
import { sum } from '../../numeric/vectors.js';
import { extentOf } from '../../plots/axis.js';
import { drawChart, polyline } from '../../plots/chart.js';
import { BLUE } from '../../plots/colours.js';
import { markup, shorten, type Content } from '../../plots/markup.js';
import { plainViewNames } from '../../speakers/training/view-names.js';
import { bar, block, facts, list, section, table } from './page.js';
import { PART_NAMES, type RunReport } from './run-report.js';

/** With more iterations than this, their dots would merge. */
const MOST_DOTS = 40;

export function corpusSection({ parts, audit = [], heldOut }: RunReport): Content {
  const used = (['train', 'enroll', 'test'] as const).flatMap((key) =>
    parts[key] ? [{ name: PART_NAMES[key], ...parts[key] }] : [],
  );
  const rows = [
    ['Speakers', ...used.map(({ speakers }) => formatCount(speakers))],
    ['Recordings', ...used.map(({ utterances }) => formatCount(utterances))],
    ['Audio', ...used.map(({ seconds }) => formatDuration(seconds))],
  ];
  const speech = used.map(({ speechSeconds }) =>
    speechSeconds === undefined ? '' : formatDuration(speechSeconds),
  );
  if (speech.some(Boolean)) rows.push(['Speech', ...speech]);
  const split =
    heldOut === 'speakers'
      ? 'No test speaker is heard in training.'
      : 'Test speakers are heard in training too.';
  return section(
    'Corpus and split',
    used.length > 0 && table(['', ...used.map(({ name }) => name)], rows, 1),
    facts([['Held out', split], ...audit]),
  );
}

function drawCurve(curve: { stage: string; objectives: readonly number[] }): Content {
  const [stage, { objectives }] = [plainViewNames(curve.stage), curve];
  const chart = drawChart(
    {
      width: 300,
      height: 200,
      description: `Objective of ${stage}`,
      x: { label: 'Iteration', low: 0.5, high: objectives.length + 0.5, whole: true },
      y: { label: 'Objective', ...extentOf(objectives, 0.08) },
    },
    ({ x, y }) => {
      const points = objectives.flatMap((value, i) =>
        Number.isFinite(value) ? [[x(i + 1), y(value)] as const] : [],
      );
      const dots = points.length > MOST_DOTS ? [] : points;
      return [
        polyline(points, BLUE),
        dots.map(([cx, cy]) => markup`<circle cx="${cx}" cy="${cy}" r="2.6" fill="${BLUE}"/>`),
      ];
    },
  );
  return markup`<figure><h3>${stage}</h3>${chart}</figure>`;
}

export function trainingSection({ curves = [] }: RunReport): Content {
  const drawn = curves.filter(({ objectives }) => objectives.length > 0).map(drawCurve);
  if (drawn.length === 0) return undefined;
  return section(
    'Training',
    markup`<div class="multiples">${drawn}</div><p class="quiet">How well each model fitted the training data, by iteration. A curve
      that has levelled off has little to gain from more iterations.</p>`,
  );
}

export function problemSection({ skipped = [], warnings = [] }: RunReport): Content {
  const files = skipped.map(({ where, problem }) => `${where}: ${problem}`);
  return section(
    'Skipped files and warnings',
    files.length > 0
      ? block(`Skipped (${formatCount(files.length)})`, list(files))
      : markup`<p>No file was skipped.</p>`,
    warnings.length > 0 &&
      markup`<div id="warnings">${block(`Warnings (${formatCount(warnings.length)})`, list(warnings))}</div>`,
  );
}

export function timeSection({ stages = [] }: RunReport): Content {
  if (stages.length === 0) return undefined;
  const times = stages.map(({ seconds }) => seconds);
  const longest = Math.max(...times);
  const time = (seconds: number): string =>
    seconds < 1 ? `${seconds.toFixed(2)} s` : formatDuration(seconds);
  const rows = stages.map(({ name, seconds, reused }) => [
    reused ? `${name} (reused)` : name,
    bar(seconds / longest),
    time(seconds),
  ]);
  return section(
    'Stage times',
    table(['Stage', '', 'Time'], [...rows, ['All stages', '', time(sum(times))]], 2),
  );
}

/** Each value inside nested records, under its dotted name. */
function flatten(value: unknown, name: string): [string, string][] {
  if (value === undefined) return [];
  const isRecord = (item: unknown): item is object => typeof item === 'object' && item !== null;
  if (!isRecord(value) || (Array.isArray(value) && !value.some(isRecord))) {
    return [
      [
        plainViewNames(name),
        shorten(typeof value === 'string' ? value : JSON.stringify(value).replaceAll(',', ', '), 300),
      ],
    ];
  }
  return Object.entries(value).flatMap(([key, item]) => flatten(item, name ? `${name}.${key}` : key));
}

export function settingsSection({ settings = {}, notes = [] }: RunReport): Content {
  const entries = flatten(settings, '');
  if (entries.length + notes.length === 0) return undefined;
  return section('Settings', notes.length > 0 && list(notes), facts(entries));
}
