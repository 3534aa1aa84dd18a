// What `info` says about each kind of thing.
import { availableParallelism } from 'node:os';
import { describeWarning } from '../audio/warnings.js';
import { SonorantError } from '../core/errors.js';
import type { TextOptions } from '../core/io/text-file.js';
import { categoriesOf, findColumn } from '../core/text/table.js';
import { counted, formatCount, formatDuration } from '../core/text/text.js';
import { VERSION } from '../core/version.js';
import { warn } from '../core/work/work.js';
import { readAlignments } from '../corpus/alignments/read-alignments.js';
import type { CorpusOptions } from '../corpus/corpus.js';
import { measureAudio } from '../corpus/audit/inspect-utterance.js';
import { readCorpus } from '../corpus/read-corpus.js';
import { openUtterance } from '../corpus/utterance-audio.js';
import { availableVariants, loadAddon, REBUILD_ADVICE } from '../node/addon.js';
import { kernelVariant } from '../numeric/kernels.js';
import { auditCorpus } from '../corpus/audit/audit-corpus.js';
import { faultsOf, summariseAudit } from '../corpus/audit/audit-summary.js';
import { openStore } from '../store/open-store.js';

export interface Description {
  /** What --json prints. */
  readonly result: object;
  /** A heading and its text, for each line of a table. */
  readonly rows: readonly (readonly string[])[];
  /** Lines that follow the table. */
  readonly details?: readonly string[];
  /** Whether --strict fails. */
  readonly faulty?: boolean;
}

const MOST_SHOWN = 10;
const decibels = (level: number): string => `${(20 * Math.log10(level)).toFixed(1)} dB`;

export function describeInstallation(): Description {
  const result = {
    version: VERSION,
    kernels: kernelVariant(),
    availableKernels: availableVariants(),
    threads: availableParallelism(),
    node: process.versions.node,
    platform: `${process.platform}-${process.arch}`,
  };
  const rows = [
    ['Sonorant', VERSION],
    ['Kernels', `${result.kernels} (available: ${result.availableKernels.join(', ')})`],
    ['Threads', String(result.threads)],
    ['Node', `${result.node} on ${result.platform}`],
  ];
  const unbuilt = !loadAddon() && process.platform !== 'win32';
  return { result, rows, details: unbuilt ? [`The native kernels are not built. ${REBUILD_ADVICE}`] : [] };
}

export async function describeAudio(path: string, options: CorpusOptions): Promise<Description> {
  const { npyRate, channel, salvage } = options;
  const reader = await openUtterance({ id: path, where: path, path, npyRate, channel, salvage });
  const facts = await measureAudio(reader).finally(() => reader.close());
  const rows = [
    ['Format', facts.format],
    ['Sample rate', `${facts.sampleRate} Hz`],
    ['Channels', String(facts.channels)],
    ['Length', `${formatDuration(facts.seconds)} (${counted(facts.samples, 'sample')})`],
    ['Level', facts.silent ? 'silent' : `RMS ${decibels(facts.rms)}, peak ${decibels(facts.peak)}`],
    ['Clipped', facts.clipped > 0 ? `${(100 * facts.clipped).toPrecision(2)}% of samples` : 'no'],
  ];
  for (const warning of facts.warnings) warn(options, describeWarning(path, warning));
  const faulty = facts.silent || facts.warnings.some(({ kind }) => kind !== 'independent');
  return { result: { kind: 'audio', ...facts }, rows, faulty };
}

export async function describeCorpus(path: string, options: CorpusOptions): Promise<Description> {
  const audit = await auditCorpus(await readCorpus(path, options), options);
  const details = faultsOf(audit).flatMap(([heading, { count, items }]) => [
    ...(count > 0 ? ['', `${heading}:`] : []),
    ...items.slice(0, MOST_SHOWN).map(({ where, problem }) => `  ${where}: ${problem}`),
    ...(count > MOST_SHOWN
      ? [`  and ${formatCount(count - MOST_SHOWN)} more; --json lists up to 1,000`]
      : []),
  ]);
  const { count, items } = audit.unreadable;
  if (count === audit.utterances) {
    const remedy = items
      .slice(0, MOST_SHOWN)
      .map(({ where, problem }) => `\n  ${where}: ${problem}`)
      .join('');
    throw new SonorantError('bad-data', {
      where: path,
      problem: `No utterance could be read (${formatCount(count)} tried):`,
      remedy,
    });
  }
  if (count > 0)
    warn(
      options,
      `${counted(count, 'utterance')} could not be read. The first is ${items[0].where}: ${items[0].problem}`,
    );
  return {
    result: audit,
    rows: [['Corpus', audit.kind], ...summariseAudit(audit)],
    details,
    // A call with a party on each channel is no fault.
    faulty: faultsOf(audit).some(([, findings]) => findings.count > 0 && findings !== audit.independent),
  };
}

export function describeStore(path: string): Description {
  const store = openStore(path);
  try {
    const { length, table, fingerprint, provenance } = store;
    const arrays = store.arrays.map((array) => ({
      ...array,
      rows: store.rowCounts(array.name).reduce((total, rows) => total + rows, 0),
    }));
    const speakerColumn = findColumn(table, 'speaker');
    const speakers = speakerColumn ? categoriesOf(speakerColumn).names.filter(Boolean).length : 0;
    const columns = table.columns.map(({ name }) => name);
    const rows = [
      ['Store', counted(length, 'item') + (speakers > 0 ? `, ${counted(speakers, 'speaker')}` : '')],
      ...arrays.map((array) => [
        'Array',
        `${array.name}: ${[formatCount(array.rows), ...array.rowShape].join(' × ')}, ${array.dtype}`,
      ]),
      ['Columns', columns.join(', ')],
      ['Fingerprint', fingerprint],
      ['Made with', JSON.stringify(provenance)],
    ];
    return {
      result: { kind: 'store', items: length, speakers, arrays, columns, fingerprint, provenance },
      rows,
    };
  } finally {
    store.close();
  }
}

export async function describeAlignments(path: string, options: TextOptions): Promise<Description> {
  const alignments = (await readAlignments(path, options)).map(({ name, tiers }) => ({
    name,
    tiers: tiers.map(({ name: tier, intervals }) => ({
      name: tier,
      intervals: intervals.length,
      end: intervals.reduce((latest, { end }) => Math.max(latest, end), 0),
      firstLabels: intervals
        .map(({ label }) => label)
        .filter(Boolean)
        .slice(0, 5),
    })),
  }));
  const rows = alignments
    .slice(0, MOST_SHOWN)
    .flatMap(({ name, tiers }) =>
      tiers.map((tier, index) => [
        name,
        `tier ${index + 1} ${tier.name}`,
        `${counted(tier.intervals, 'interval')} to ${formatDuration(tier.end)}`,
        tier.firstLabels.map((label) => label.replace(/\s+/g, ' ').slice(0, 16)).join(' | '),
      ]),
    );
  const details =
    alignments.length > MOST_SHOWN ? [`and ${formatCount(alignments.length - MOST_SHOWN)} more`] : [];
  return { result: { kind: 'alignments', alignments }, rows, details };
}
