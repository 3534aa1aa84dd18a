import { SonorantError } from '../../core/errors.js';
import { lineBlocks, lineEnding, textLines, type TextSource } from '../../core/io/text-file.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { KnownLines } from './known-lines.js';
import { cellsOf, findLayout, misfit, type Layout, type TrialFileKind } from './trial-layout.js';

const SAMPLE_LINES = 200;

export const LINE_FORMS: Readonly<Record<TrialFileKind, string>> = {
  scores: 'Give lines of "speaker utterance score", with tabs between them if a name has spaces.',
  trials:
    'Give lines of "speaker utterance target|nontarget" (Kaldi) or "1|0 recording recording" (VoxCeleb).',
};

const isComment = (text: string): boolean => /^\s*#( |$)/.test(text);

export function layoutOfFile(source: TextSource, kind: TrialFileKind): Layout {
  const sample: string[] = [];
  for (const text of textLines(source)) {
    if (text.trim() && !isComment(text) && sample.push(text) === SAMPLE_LINES) break;
  }
  const layout = findLayout(sample, kind);
  if (layout) return layout;
  throw new SonorantError('bad-file', {
    where: source.name,
    problem: sample.length
      ? `Lines such as ${JSON.stringify(sample[Math.min(1, sample.length - 1)].slice(0, 120))} are not ${kind}.`
      : 'The file is empty.',
    remedy: LINE_FORMS[kind],
  });
}

export interface TrialVisitor {
  /** A whole number from 0 that stands for a cell of a column, and is the same whenever the cell recurs there. */
  valueOf(cell: string, column: number): number;
  /** One trial: the value in each column, and its score as written. */
  visit(values: Int32Array, score: string, line: number): void;
}

/** Visits each trial. Blank lines, comments, headers and a title are passed over. */
export function forEachTrialLine(
  source: TextSource,
  { layout, kind, work }: { layout: Layout; kind: TrialFileKind; work: WorkOptions },
  visitor: TrialVisitor,
): void {
  const { header, delimiter, at } = layout;
  const refusal = (line: number, problem: string): SonorantError =>
    new SonorantError('bad-file', {
      where: `${source.name}, line ${line}`,
      problem,
      remedy: LINE_FORMS[kind],
    });
  const title: string[] = [];
  // The last line taken for a title. It was a damaged trial if one of its names turns up in a real one.
  let doubtful: { cells: readonly string[]; line: number; problem: string } | undefined;
  let started = false;
  const known = new KnownLines(layout);

  function readCarefully(text: string, line: number): void {
    const cells = cellsOf(text, delimiter);
    if (!cells.some(Boolean)) return;
    if (header?.every((name, i) => cells[i] === name)) {
      started = true;
      return;
    }
    const problem = misfit(cells, layout);
    // A speaker may be called "#1", and in a file with tabs even "# 1".
    if (problem ? cells[0].startsWith('#') : cells[0] === '#') return;
    if (!started && (problem || header)) {
      title.push(text);
      if (problem && !header && at.speaker >= 0) doubtful = { cells, line, problem };
      return;
    }
    if (problem) throw refusal(line, problem);
    if (doubtful && [at.speaker, at.utterance].some((place) => cells[place] === doubtful?.cells[place])) {
      throw refusal(doubtful.line, doubtful.problem);
    }
    started = true;
    for (let column = 0; column < known.values.length; column++)
      known.values[column] = visitor.valueOf(cells[column], column);
    known.learn(text, cells);
    visitor.visit(known.values, at.score < 0 ? '' : cells[at.score], line);
  }

  const ending = lineEnding();
  let line = 0;
  for (const block of lineBlocks(source)) {
    for (let start = 0, next; start < block.length; start = next) {
      line++;
      next = known.recognise(block, start);
      if (next >= 0) {
        visitor.visit(known.values, known.score, line);
        continue;
      }
      ending.lastIndex = start;
      const match = ending.exec(block);
      next = match ? ending.lastIndex : block.length;
      readCarefully(block.slice(start, match?.index), line);
    }
  }
  if (title.length === 0) return;
  const first = JSON.stringify(title[0].slice(0, 80));
  warn(
    work,
    `${source.name}: skipped ${counted(title.length, 'line')} above the first trial, from ${first}.`,
  );
}
