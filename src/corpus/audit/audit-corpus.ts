import { categoriesOf, findColumn } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';
import type { WorkOptions } from '../../core/work/work.js';
import { cellAt, whereIs, type Corpus, type CorpusKind } from '../corpus.js';
import { secondsCut } from '../utterance-audio.js';
import { inspectCorpus, type Inspection, type KnownFacts, type Measures } from './inspect-corpus.js';

/** How much of a corpus has one speaker, label, sample rate or the like. */
export interface AuditShare {
  readonly name: string;
  readonly utterances: number;
  readonly seconds: number;
}

/** The utterances that have one kind of fault. */
export interface AuditFindings {
  readonly count: number;
  /** The first 1,000. */
  readonly items: readonly { readonly id: string; readonly where: string; readonly problem: string }[];
}

/** What a corpus holds, from decoding all of it. Plain JSON. */
export interface CorpusAudit {
  readonly kind: CorpusKind;
  readonly utterances: number;
  readonly speakers: number;
  readonly labels: number;
  /** Of the readable audio. */
  readonly seconds: number;
  readonly shortestSeconds: number;
  readonly longestSeconds: number;
  /** Of precomputed features. */
  readonly frames: number;
  readonly columns: readonly string[];
  readonly bySampleRate: readonly AuditShare[];
  readonly byChannels: readonly AuditShare[];
  readonly byFormat: readonly AuditShare[];
  /** The name is '' for utterances that have none. */
  readonly bySpeaker: readonly AuditShare[];
  readonly byLabel: readonly AuditShare[];
  readonly unreadable: AuditFindings;
  readonly silent: AuditFindings;
  readonly clipped: AuditFindings;
  /** Each has the same samples as an earlier utterance. */
  readonly duplicates: AuditFindings;
  /** Segments that ran past their recording, by no more than is allowed, and were cut. */
  readonly cut: AuditFindings;
  /** Read, but perhaps not whole. */
  readonly incomplete: AuditFindings;
  /** Damaged, and read because of `salvage`. */
  readonly salvaged: AuditFindings;
  /** Their channels cancel, or hold different sounds: see `compareChannels`. */
  readonly cancel: AuditFindings;
  readonly independent: AuditFindings;
}

const MOST_LISTED = 1000;
const MOST_CLIPPED_FRACTION = 0.001;

function findingsList(corpus: Corpus): {
  add(row: number, problem: string, where?: string): void;
  result: AuditFindings;
} {
  const result = { count: 0, items: [] as AuditFindings['items'][number][] };
  return {
    add(row, problem, where) {
      if (++result.count > MOST_LISTED) return;
      result.items.push({
        id: cellAt(corpus.table, 'id', row),
        where: where ?? whereIs(corpus, row),
        problem,
      });
    },
    result,
  };
}

function addShare(shares: Map<string, AuditShare>, name: string, seconds: number): void {
  const before = shares.get(name) ?? { utterances: 0, seconds: 0 };
  shares.set(name, { name, utterances: before.utterances + 1, seconds: before.seconds + seconds });
}

const largestFirst = (shares: Map<string, AuditShare>): AuditShare[] =>
  [...shares.values()].sort((a, b) => b.utterances - a.utterances);

function sharesOfColumn({ table }: Corpus, name: string, { seconds }: Measures): AuditShare[] {
  const column = findColumn(table, name);
  if (!column) return [];
  const { names, codes } = categoriesOf(column);
  const shares = names.map((value) => ({ name: value, utterances: 0, seconds: 0 }));
  codes.forEach((code, row) => {
    shares[code].utterances++;
    shares[code].seconds += seconds[row] || 0;
  });
  return shares;
}

/**
 * Decodes a whole corpus in parallel, and reports its size and make-up with the utterances that are
 * unreadable, silent (below -80 dB), clipped (over 0.1% of samples) or duplicates.
 */
export function auditCorpus(corpus: Corpus, work: WorkOptions = {}): Promise<CorpusAudit> {
  return auditKnowing(corpus, undefined, work);
}

/** The same audit, decoding only the rows whose facts are not known. */
export async function auditKnowing(
  corpus: Corpus,
  known: KnownFacts | undefined,
  work: WorkOptions,
): Promise<CorpusAudit> {
  const { table } = corpus;
  const list = (): ReturnType<typeof findingsList> => findingsList(corpus);
  const [unreadable, silent, clipped, duplicates, cut] = Array.from({ length: 5 }, list);
  const warned = { incomplete: list(), salvaged: list(), cancel: list(), independent: list() };
  const [rates, channels, formats] = Array.from({ length: 3 }, () => new Map<string, AuditShare>());
  let frames = 0;
  function visit(row: number, found: Inspection): void {
    if ('code' in found) return unreadable.add(row, `${found.problem} ${found.remedy}`, found.where);
    if ('shape' in found) {
      frames += found.shape[0];
      return addShare(formats, `features of frames × ${found.shape.slice(1).join(' × ')}`, 0);
    }
    addShare(rates, String(found.sampleRate), found.seconds);
    addShare(channels, String(found.channels), found.seconds);
    addShare(formats, found.format, found.seconds);
    for (const { kind, problem } of found.warnings) warned[kind].add(row, problem);
    if (found.silent) silent.add(row, 'It is silent.');
    else if (found.clipped > MOST_CLIPPED_FRACTION)
      clipped.add(row, `${(100 * found.clipped).toFixed(1)}% of its samples are clipped.`);
    const [start, end] = ['start', 'end'].map((name) => Number(cellAt(table, name, row)));
    const lacking = secondsCut({ start, end }, found.seconds);
    if (lacking > 0) cut.add(row, `It passes the end of its recording by ${lacking.toFixed(3)} s.`);
  }
  const measures = await inspectCorpus(corpus, work, visit, known);
  indexTexts(measures.digests).firstRows.forEach((first, row) => {
    if (first === row || Number.isNaN(measures.seconds[row])) return;
    duplicates.add(row, `It is identical to "${cellAt(table, 'id', first)}" (${whereIs(corpus, first)}).`);
  });

  const lengths = measures.seconds.filter((seconds) => seconds > 0);
  const [bySpeaker, byLabel] = ['speaker', 'label'].map((name) => sharesOfColumn(corpus, name, measures));
  return {
    kind: corpus.kind,
    utterances: table.length,
    speakers: bySpeaker.filter(({ name }) => name).length,
    labels: byLabel.filter(({ name }) => name).length,
    seconds: lengths.reduce((total, seconds) => total + seconds, 0),
    shortestSeconds: lengths.reduce((least, seconds) => Math.min(least, seconds), lengths[0] ?? 0),
    longestSeconds: lengths.reduce((most, seconds) => Math.max(most, seconds), 0),
    frames,
    columns: table.columns.map(({ name }) => name),
    bySampleRate: largestFirst(rates),
    byChannels: largestFirst(channels),
    byFormat: largestFirst(formats),
    bySpeaker,
    byLabel,
    unreadable: unreadable.result,
    silent: silent.result,
    clipped: clipped.result,
    duplicates: duplicates.result,
    cut: cut.result,
    incomplete: warned.incomplete.result,
    salvaged: warned.salvaged.result,
    cancel: warned.cancel.result,
    independent: warned.independent.result,
  };
}
