// What the report and metrics.json say about a run's data.
import { indexRange, keyedRandom, sampleDistinct } from '../core/random.js';
import { categoriesOf, findColumn } from '../core/text/table.js';
import type { WorkOptions } from '../core/work/work.js';
import type { Corpus } from '../corpus/corpus.js';
import type { ScoredTrials } from '../evaluation/trials/trials.js';
import { frameTiming } from '../features/spectra/framing.js';
import { featureSettings } from '../features/settings/presets.js';
import type { FeatureSettings } from '../features/settings/settings.js';
import { sum } from '../numeric/vectors.js';
import type { CorpusPart, RunReport } from './report/run-report.js';
import type { CorpusAudit } from '../corpus/audit/audit-corpus.js';
import { summariseAudit } from '../corpus/audit/audit-summary.js';
import type { Recogniser } from '../speakers/recogniser-model.js';
import type { BranchStores } from '../speakers/batch/extract-branches.js';
import { storeScorer } from '../speakers/batch/store-scorer.js';
import { PART_NAMES, type Parts } from './hold-out.js';

const MAP_SPEAKERS = 40;
const MAP_UTTERANCES_A_SPEAKER = 12;

export function byPart<Value>(valueOf: (name: keyof Parts) => Value): Record<keyof Parts, Value> {
  return { train: valueOf('train'), enroll: valueOf('enroll'), test: valueOf('test') };
}

/** One line for a finding that all parts share, and otherwise a line for each part. */
export function auditRows(audits: Record<keyof Parts, CorpusAudit>): [string, string][] {
  const findings = byPart((name) => new Map(summariseAudit(audits[name])));
  const names = Object.keys(PART_NAMES) as (keyof Parts)[];
  const headings = new Set(names.flatMap((name) => [...findings[name].keys()]));
  headings.delete('Utterances'); // the report's table of parts has these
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
export function measurePart(
  corpus: Corpus,
  features: BranchStores,
  seconds: number,
  { streams }: Recogniser,
): CorpusPart {
  const rows = indexRange(corpus.table.length).filter(features.has);
  const column = findColumn(corpus.table, 'speaker');
  const codes = column && categoriesOf(column).codes;
  const last = streams.length - 1;
  const frames = sum(rows.map((row) => features.stores[last].rowCount(features.items[last][row])));
  return {
    speakers: codes ? new Set(rows.map((row) => codes[row])).size : 0,
    utterances: rows.length,
    seconds,
    speechSeconds: frames * frameTiming(streams[last].features).frameShift,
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
  const items = features.items[last].filter((_, row) => features.has(row));
  const bySpeaker = new Map<string, number[]>();
  for (const u of sampleDistinct(items.length, items.length, keyedRandom(0, 'map'))) {
    const own = bySpeaker.get(utteranceSpeakers[u]) ?? [];
    if (own.length === 0 && bySpeaker.size < MAP_SPEAKERS) bySpeaker.set(utteranceSpeakers[u], own);
    if (own.length < MAP_UTTERANCES_A_SPEAKER) own.push(u);
  }
  const chosen = [...bySpeaker.values()].flat();
  const scorer = storeScorer(streams[last], features.stores[last], work);
  const enrolled = await scorer.enroll(chosen.map((u) => [items[u]]));
  return {
    vectors: enrolled[enrolled.length - 1].vectors,
    speakers: chosen.map((u) => utteranceSpeakers[u]),
  };
}
