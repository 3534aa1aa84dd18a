import { SonorantError } from '../../core/errors.js';
import { textLines, type TextSource } from '../../core/io/text-file.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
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

/** Visits each trial's cells, with its line number. Blank lines, comments, headers and a title are passed over. */
export function forEachTrialLine(
  source: TextSource,
  { layout, kind, work }: { layout: Layout; kind: TrialFileKind; work: WorkOptions },
  visit: (cells: readonly string[], line: number) => void,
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
  let line = 0;

  for (const text of textLines(source)) {
    line++;
    const cells = cellsOf(text, delimiter);
    if (!cells.some(Boolean)) continue;
    if (header?.every((name, i) => cells[i] === name)) {
      started = true;
      continue;
    }
    const problem = misfit(cells, layout);
    // A speaker may be called "#1", and in a file with tabs even "# 1".
    if (problem ? cells[0].startsWith('#') : cells[0] === '#') continue;
    if (!started && (problem || header)) {
      title.push(text);
      if (problem && !header && at.speaker >= 0) doubtful = { cells, line, problem };
      continue;
    }
    if (problem) throw refusal(line, problem);
    if (doubtful && [at.speaker, at.utterance].some((place) => cells[place] === doubtful?.cells[place])) {
      throw refusal(doubtful.line, doubtful.problem);
    }
    started = true;
    visit(cells, line);
  }
  if (title.length === 0) return;
  const first = JSON.stringify(title[0].slice(0, 80));
  warn(
    work,
    `${source.name}: skipped ${counted(title.length, 'line')} above the first trial, from ${first}.`,
  );
}
