import { counted, formatCount, formatDuration, listSome } from '../../core/text/text.js';
import type { AuditFindings, AuditShare, CorpusAudit } from './audit-corpus.js';

const MOST_NAMED = 12;

/** Each kind of fault under its heading. */
export function faultsOf(audit: CorpusAudit): [heading: string, findings: AuditFindings][] {
  const { unreadable, silent, clipped, duplicates, cut } = audit;
  const faults = { Unreadable: unreadable, Silent: silent, Clipped: clipped, Duplicates: duplicates };
  const rare = {
    'Cut at the end': cut,
    'Maybe incomplete': audit.incomplete,
    Salvaged: audit.salvaged,
    'Channels cancel': audit.cancel,
    'Channels differ': audit.independent,
  };
  return [...Object.entries(faults), ...Object.entries(rare).filter(([, { count }]) => count > 0)];
}

function listShares(shares: readonly AuditShare[], unit = ''): string {
  return listSome(
    shares.map(({ name, utterances }) => `${name}${unit} (${formatCount(utterances)})`),
    MOST_NAMED,
  );
}

function describeClasses(shares: readonly AuditShare[]): string {
  const named = shares.filter(({ name }) => name !== '');
  if (named.length === 0) return '';
  const sorted = named.toSorted((a, b) => a.utterances - b.utterances);
  const [least, median, most] = [0, sorted.length >> 1, sorted.length - 1].map((i) => sorted[i]);
  const spread =
    least.utterances === most.utterances
      ? `${counted(least.utterances, 'utterance')} each`
      : `${formatCount(least.utterances)} (${least.name}) to ${formatCount(most.utterances)} (${most.name}) utterances each, median ${formatCount(median.utterances)}`;
  const lacking = shares[0].name === '' ? `; none for ${counted(shares[0].utterances, 'utterance')}` : '';
  return `${formatCount(named.length)}, with ${named.length <= MOST_NAMED ? `utterances of ${listShares(named)}` : spread}${lacking}`;
}

/** An audit as headings with a line of text each, for the terminal and the report. */
export function summariseAudit(audit: CorpusAudit): [heading: string, finding: string][] {
  const { seconds, shortestSeconds, longestSeconds } = audit;
  const lengths = `${formatDuration(shortestSeconds)} to ${formatDuration(longestSeconds)} each`;
  const rows: [string, string][] = [
    ['Utterances', formatCount(audit.utterances)],
    [
      'Audio',
      seconds > 0 ? `${formatDuration(seconds)} (${(seconds / 3600).toFixed(2)} hours), ${lengths}` : '',
    ],
    ['Frames', audit.frames > 0 ? formatCount(audit.frames) : ''],
    ['Speakers', describeClasses(audit.bySpeaker)],
    ['Labels', describeClasses(audit.byLabel)],
    ['Sample rates', listShares(audit.bySampleRate, ' Hz')],
    ['Channels', listShares(audit.byChannels)],
    ['Formats', listShares(audit.byFormat)],
    ['Columns', audit.columns.join(', ')],
    ...faultsOf(audit).map(([heading, { count }]): [string, string] => [
      heading,
      count > 0 ? formatCount(count) : 'none',
    ]),
  ];
  return rows.filter(([, finding]) => finding !== '');
}
