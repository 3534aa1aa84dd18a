import { compareText } from '../../core/text/text.js';
import type { Identification } from '../../evaluation/rates/identification.js';
import { picture, textWidth } from '../../plots/chart.js';
import { BLUE, GRID, INK, MUTED, RED } from '../../plots/colours.js';
import { markup, shorten, type Markup } from '../../plots/markup.js';

const FONT_SIZE = 12;
/** Room for two digits. */
const LEAST_CELL = 15;
const OTHERS = 'others';

/** All speakers if they fit, and otherwise both sides of the commonest mistakes. In order of name. */
function speakersToShow(
  names: readonly string[],
  { actual, chosen }: Identification,
  most: number,
): number[] {
  const shown = new Set<number>();
  if (names.length > most) {
    const mistakes = new Map<number, number>();
    actual.forEach((speaker, utterance) => {
      const pair = speaker * names.length + chosen[utterance];
      if (speaker !== chosen[utterance]) mistakes.set(pair, (mistakes.get(pair) ?? 0) + 1);
    });
    for (const [pair] of [...mistakes].sort((a, b) => b[1] - a[1])) {
      if (shown.size + 2 > most) break;
      shown.add(Math.floor(pair / names.length)).add(pair % names.length);
    }
  }
  for (let speaker = 0; speaker < names.length && shown.size < most; speaker++) shown.add(speaker);
  return [...shown].sort((a, b) => compareText(names[a], names[b]));
}

/** Who each speaker's recordings were taken for. With many speakers, a last column holds all who are not shown. */
export function drawConfusion(
  names: readonly string[],
  identification: Identification,
  width: number,
): { picture: Markup; speakers: number } {
  const labels = names.map((name) => shorten(name, Math.floor(width / 32)));
  const room = labels.reduce(
    (widest, label) => Math.max(widest, textWidth(label, FONT_SIZE)),
    textWidth(OTHERS, FONT_SIZE),
  );
  const margin = 28 + room;
  const side = width - margin - 2;
  const fitting = Math.floor(side / LEAST_CELL);
  const shown = speakersToShow(names, identification, names.length > fitting ? fitting - 1 : fitting);
  const places = new Map(shown.map((speaker, place) => [speaker, place]));
  const rows = shown.map((speaker) => labels[speaker]);
  const columns = shown.length < names.length ? [...rows, OTHERS] : rows;
  const counts = rows.map(() => new Uint32Array(columns.length));
  identification.actual.forEach((speaker, utterance) => {
    const row = places.get(speaker);
    if (row !== undefined) counts[row][places.get(identification.chosen[utterance]) ?? shown.length]++;
  });

  const cell = side / columns.length;
  const height = cell * rows.length;
  const middle = (place: number): number => (place + 0.5) * cell;
  const cells = counts.map((counted, row) => {
    const total = counted.reduce((sum, count) => sum + count, 0);
    return Array.from(counted, (count, column) => {
      if (count === 0) return '';
      // Even one mistake in hundreds should show.
      const strength = 0.25 + (0.75 * count) / total;
      const figure = String(count);
      return markup`<rect x="${column * cell}" y="${row * cell}" width="${cell}" height="${cell}"
        fill="${row === column ? BLUE : RED}" fill-opacity="${strength}"><title>${rows[row]} taken for
        ${columns[column]}: ${figure} of ${String(total)}</title></rect>${
          textWidth(figure, FONT_SIZE) < cell &&
          markup`<text x="${middle(column)}" y="${middle(row) + 0.3 * FONT_SIZE}"
            fill="${strength > 0.7 ? '#fff' : INK}">${figure}</text>`
        }`;
    });
  });
  const grid = [
    Array.from({ length: rows.length + 1 }, (_, row) => markup`M0 ${row * cell}h${side}`),
    Array.from({ length: columns.length + 1 }, (_, column) => markup`M${column * cell} 0v${height}`),
  ];
  const baseline = (place: number): number => middle(place) + 0.35 * FONT_SIZE;
  const drawn = picture(
    width,
    margin + height + 10,
    'Confusion matrix of speakers',
    markup`<g transform="translate(${margin} 10)" text-anchor="middle"><path d="${grid}" stroke="${GRID}"/>
      <g font-size="${FONT_SIZE}">${cells}</g><g font-size="${FONT_SIZE}" fill="${MUTED}" text-anchor="end">
      ${rows.map((name, row) => markup`<text x="-6" y="${baseline(row)}">${name}</text>`)}
      <g transform="rotate(-90)">
      ${columns.map((name, column) => markup`<text x="${-height - 6}" y="${baseline(column)}">${name}</text>`)}
      </g></g><text x="${side / 2}" y="${height + margin - 4}">Taken for</text>
      <text transform="translate(${13 - margin} ${height / 2}) rotate(-90)">True speaker</text></g>`,
  );
  return { picture: drawn, speakers: shown.length };
}
