// What the report and metrics.json say about a run's data.
import { indexRange, keyedRandom, sampleDistinct } from '../core/random.js';
import { categoriesOf, findColumn } from '../core/text/table.js';
import { formatDuration } from '../core/text/text.js';
import { executorOf, type WorkOptions } from '../core/work/work.js';
import type { Corpus } from '../corpus/corpus.js';
import type { OperatingPoint } from '../evaluation/rates/error-curve.js';
import type { Decision } from '../speakers/decisions/verdict.js';
import type { ScoredTrials } from '../evaluation/trials/trials.js';
import { featureSettings } from '../features/settings/presets.js';
import type { FeatureSettings } from '../features/settings/settings.js';
import { sum } from '../numeric/vectors.js';
import { PART_NAMES, type CorpusPart, type RunReport } from './report/run-report.js';
import type { CorpusAudit } from '../corpus/audit/audit-corpus.js';
import { summariseAudit } from '../corpus/audit/audit-summary.js';
import type { Recogniser } from '../speakers/recogniser-model.js';
import { storedRows, type BranchStores } from '../speakers/batch/extract-branches.js';
import { enrollSide } from '../speakers/batch/score-sides.js';
import { singleSide } from '../speakers/batch/sides.js';
import { chainOf } from '../speakers/scoring/chain.js';
import type { Parts } from './hold-out.js';

const MAP_SPEAKERS = 40;
const MAP_UTTERANCES_A_SPEAKER = 12;

export function byPart<Value>(valueOf: (name: keyof Parts) => Value): Record<keyof Parts, Value> {
  return { train: valueOf('train'), enroll: valueOf('enroll'), test: valueOf('test') };
}

/** An audit, less what the report's table of parts has, and the labels, which a run does not use. */
function findingsOf(audit: CorpusAudit): Map<string, string> {
  const lengths = `${formatDuration(audit.shortestSeconds)} to ${formatDuration(audit.longestSeconds)}`;
  const findings = new Map([['Length of a recording', lengths], ...summariseAudit(audit)]);
  for (const heading of ['Utterances', 'Audio', 'Labels']) findings.delete(heading);
  // A rate or format that every recording has needs no count.
  for (const [heading, text] of findings) findings.set(heading, text.replace(/^([^,]+) \([\d,]+\)$/, '$1'));
  return findings;
}

/** One line for a finding that all parts share, and otherwise a line for each part. */
export function auditRows(audits: Record<keyof Parts, CorpusAudit>): [string, string][] {
  const findings = byPart((name) => findingsOf(audits[name]));
  const names = Object.keys(PART_NAMES) as (keyof Parts)[];
  const headings = new Set(names.flatMap((name) => [...findings[name].keys()]));
  return [...headings].map((heading) => {
    const texts = names.map((name) => findings[name].get(heading) ?? 'none');
    const listed = names.map((name, i) => `${PART_NAMES[name]}: ${texts[i]}`).join('\n');
    return [heading, new Set(texts).size === 1 ? texts[0] : listed];
  });
}

/** A branch's feature settings, as their differences from the `speaker` preset. */
export function describeFeatures(features: FeatureSettings): string {
  const preset = featureSettings('speaker');
  const changed = Object.entries(features).filter(
    ([name, value]) => value !== preset[name as keyof FeatureSettings],
  );
  return ['speaker preset', ...changed.map(([name, value]) => `${name}: ${value}`)].join('\n');
}

/** The size of the usable recordings. */
export function measurePart(corpus: Corpus, features: BranchStores, seconds: number): CorpusPart {
  const rows = indexRange(corpus.table.length).filter(features.has);
  const column = findColumn(corpus.table, 'speaker');
  const codes = column && categoriesOf(column).codes;
  return {
    speakers: codes ? new Set(rows.map((row) => codes[row])).size : 0,
    utterances: rows.length,
    seconds,
    speechSeconds: Number(sum(Array.from(rows, (row) => features.factOf('speechSeconds', row))).toFixed(2)),
  };
}

/** What the decisions did. Each trial has its own threshold, and the median stands for them. */
export function ratesOfDecisions(
  { isTarget }: ScoredTrials,
  decisions: readonly Decision[],
  thresholds: Float64Array,
): OperatingPoint {
  const [accepted, counts] = [
    [0, 0],
    [0, 0],
  ];
  isTarget.forEach((kind, i) => {
    counts[kind]++;
    if (decisions[i] === 'accept') accepted[kind]++;
  });
  return {
    threshold: thresholds.toSorted()[thresholds.length >> 1],
    falseAcceptRate: accepted[0] / counts[0],
    missRate: (counts[1] - accepted[1]) / counts[1],
  };
}

/** A vector for some test recordings of some speakers, by the last system. */
export async function speakerMap(
  { streams }: Recogniser,
  { utteranceSpeakers }: ScoredTrials,
  features: BranchStores,
  work: WorkOptions,
): Promise<RunReport['map']> {
  if (!utteranceSpeakers) return undefined;
  const last = streams.length - 1;
  const rows = indexRange(features.items[last].length).filter(features.has);
  const bySpeaker = new Map<string, number[]>();
  for (const u of sampleDistinct(rows.length, rows.length, keyedRandom(0, 'map'))) {
    const own = bySpeaker.get(utteranceSpeakers[u]) ?? [];
    if (own.length === 0 && bySpeaker.size < MAP_SPEAKERS) bySpeaker.set(utteranceSpeakers[u], own);
    if (own.length < MAP_UTTERANCES_A_SPEAKER) own.push(u);
  }
  const chosen = [...bySpeaker.values()].flat();
  const model = { streams: [streams[last]], calibrations: [] };
  const stored = storedRows(model, { stores: [features.stores[last]], items: [features.items[last]] });
  const side = {
    ...singleSide(
      stored,
      chosen.map((u) => rows[u]),
    ),
    names: [],
  };
  const { enrolled } = (await enrollSide(executorOf(work).share(chainOf(model)), side, work)).packed.own;
  return {
    vectors: enrolled[enrolled.length - 1].vectors,
    speakers: chosen.map((u) => utteranceSpeakers[u]),
  };
}
