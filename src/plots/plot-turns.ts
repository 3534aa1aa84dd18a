import { SonorantError } from '../core/errors.js';
import { checkNumber } from '../core/options.js';
import { formatPercent } from '../core/text/percent.js';
import { listSome } from '../core/text/text.js';
import type { WorkOptions } from '../core/work/work.js';
import { matchRecordings } from '../corpus/turns/match-recordings.js';
import {
  checkTurns,
  groupBy,
  lastEnd,
  sortedTurns,
  unionOf,
  type TimeSpan,
  type Turn,
} from '../corpus/turns/turn.js';
import { compareTurns } from '../evaluation/diarisation/compare-turns.js';
import { drawChart, plotFrame, type Area, type PlotOptions } from './chart.js';
import { MUTED, seriesColour } from './colours.js';
import { markup, shorten, type Content } from './markup.js';

export interface TurnsPlotOptions extends PlotOptions, Pick<WorkOptions, 'onEvent'> {
  /** Which to draw, where the turns are of several. */
  readonly recording?: string;
  /** The true turns. Each true speaker is drawn pale, above the speaker found for them. */
  readonly reference?: readonly Turn[];
  /** Seconds. By default from 0 to the end of the last turn. */
  readonly start?: number;
  readonly end?: number;
}

interface Lane {
  readonly name: string;
  readonly turns: readonly Turn[];
  readonly isReference: boolean;
  /** Lanes of one person share this, and so a colour. */
  readonly person: number;
}

const LANE_PIXELS = 24;
const MOST_LANES = 300;

function chooseRecording(turns: readonly Turn[], asked: string | undefined): string {
  const names = [...new Set(turns.map(({ recording }) => recording))];
  if (asked === undefined ? names.length === 1 : names.includes(asked)) return asked ?? names[0];
  if (names.length === 0)
    throw new SonorantError('bad-data', {
      problem: 'There is no turn to draw.',
      remedy: 'Give at least one.',
    });
  throw new SonorantError('bad-option', {
    problem:
      asked === undefined ? `The turns are of ${names.length} recordings.` : `No turn is of "${asked}".`,
    remedy: `Choose one with \`recording\`: ${listSome(
      names.map((name) => `"${name}"`),
      12,
    )}.`,
  });
}

function lanesOf(
  found: readonly Turn[],
  truth: readonly Turn[],
  matches: ReadonlyMap<string, string>,
): Lane[] {
  const unmatched = groupBy(found, (turn) => turn.speaker);
  const lanes: Lane[] = [];
  let person = 0;
  for (const [name, turns] of groupBy(truth, (turn) => turn.speaker)) {
    lanes.push({ name, turns, isReference: true, person });
    const match = matches.get(name) ?? '';
    const own = unmatched.get(match);
    if (own) lanes.push({ name: match, turns: own, isReference: false, person });
    unmatched.delete(match);
    person++;
  }
  for (const [name, turns] of unmatched) lanes.push({ name, turns, isReference: false, person: person++ });
  if (lanes.length <= MOST_LANES) return lanes;
  throw new SonorantError('limit', {
    problem: `There are ${lanes.length} speakers, and a timeline holds ${MOST_LANES}.`,
    remedy: 'Draw less of it, with `start` and `end`.',
  });
}

/** SVG of who spoke when in one recording, with a lane for each speaker. */
export function plotTurns(turns: readonly Turn[], options: TurnsPlotOptions = {}): string {
  const { reference } = options;
  [turns, reference ?? []].forEach(checkTurns);
  const recording = chooseRecording(turns, options.recording);
  const all = sortedTurns(turns.filter((turn) => turn.recording === recording));
  // The reference's other recordings are no cause for a warning here.
  const work = reference?.every((turn) => turn.recording === reference[0].recording) ? options : {};
  const matched = matchRecordings(reference ?? [], [recording], ['the reference', 'the turns'], work);
  const allTrue = sortedTurns(matched.get(recording) ?? []);
  const start = checkNumber('`start`', options.start ?? 0, 0);
  const end = checkNumber(
    '`end`',
    options.end ?? Math.max(lastEnd(all), lastEnd(allTrue), start + 1),
    start + 0.001,
  );
  const [found, truth] = [all, allTrue].map((some) =>
    some.filter((turn) => turn.end > start && turn.start < end),
  );
  const { matches, seconds } = compareTurns(truth, found, {
    collar: 0,
    skipOverlap: false,
    regions: [{ start, end }],
  });
  const lanes = lanesOf(found, truth, new Map(matches.map((match) => [match.reference, match.hypothesis])));
  const error = (seconds.missed + seconds.falseAlarm + seconds.confusion) / seconds.speech;
  const title =
    seconds.speech > 0
      ? `${recording}: ${formatPercent(error)} diarisation error, with no collar`
      : recording;
  const [unit, scale] = end - start > 1200 ? ['minutes', 60] : ['seconds', 1];
  // The lanes of one person touch, and a gap parts them from the next.
  const depthOf = (index: number): number => index + 0.4 * lanes[index].person + 0.8;
  const depth = lanes.length > 0 ? depthOf(lanes.length - 1) + 0.8 : 1;

  function drawLane({ turns: own, isReference, person }: Lane, index: number, { x, y }: Area): Content {
    const [top, bottom] = [y(-depthOf(index) + 0.46), y(-depthOf(index) - 0.46)];
    const inPixels = ({ start: from, end: to }: TimeSpan): TimeSpan => {
      const left = x(Math.max(from, start) / scale);
      return { start: left, end: Math.max(x(Math.min(to, end) / scale), left + 0.5) };
    };
    const bars = unionOf(own.map(inPixels)).map(
      (bar) => markup`M${bar.start} ${top}H${bar.end}V${bottom}H${bar.start}z`,
    );
    return markup`<path d="${bars}" fill="${seriesColour(person)}" opacity="${isReference ? 0.4 : 1}"/>`;
  }

  return drawChart(
    {
      ...plotFrame(
        { ...options, title: options.title ?? title },
        960,
        Math.min(8000, Math.round(LANE_PIXELS * Math.max(depth, 4)) + 104),
      ),
      description: `Who spoke when in ${recording}`,
      x: { label: `Time (${unit})`, low: start / scale, high: end / scale },
      y: {
        label: '',
        low: -depth,
        high: 0,
        ticks: lanes.map(({ name }, i) => ({ value: -depthOf(i), text: shorten(name, 24) })),
      },
      legend: reference && [
        { text: 'Reference (pale)', colour: '#bdc2c8' },
        { text: 'Found', colour: MUTED },
      ],
    },
    (area) => lanes.map((lane, index) => drawLane(lane, index, area)),
  ).source;
}
