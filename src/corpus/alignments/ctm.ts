// NIST time-marked words: `recording channel start duration label [confidence …]`.
import { numberedLines, type TextSource } from '../../core/io/text-file.js';
import { compareText, counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { badManifest } from '../listing/listing.js';
import { formatSeconds, parseDecimal } from '../listing/settle-times.js';
import { checkedInterval, inOrder, type Alignment, type Interval, type Tier } from './alignment.js';

function tiersOf(channels: Map<string, Interval[]>): Tier[] {
  const sorted = [...channels].sort(([a], [b]) => compareText(a, b));
  if (sorted.length === 1) return [{ name: '', intervals: inOrder(sorted[0][1]) }];
  // Channels are called A, B, or 1, 2, or now and then 0, 1.
  const first = channels.has('0') ? 0 : 1;
  return sorted.map(([name, intervals]) => ({
    name,
    channel: /^\d+$/.test(name) ? Number(name) - first : name.toUpperCase().charCodeAt(0) - 0x41,
    intervals: inOrder(intervals),
  }));
}

/** An alignment for each recording, with a tier for each channel. Of alternatives, the first is kept. */
export function parseCtm(source: TextSource, work: WorkOptions): Alignment[] {
  const recordings = new Map<string, Map<string, Interval[]>>();
  let alternative: 'none' | 'first' | 'later' = 'none';
  let dropped = 0;
  for (const { line, text } of numberedLines(source)) {
    if (text.startsWith(';;')) continue;
    const where = (): string => `${source.name}, line ${line}`;
    const [name, channel, startText, durationText, label] = text.split(/\s+/);
    if (label === '<ALT_BEGIN>') alternative = 'first';
    else if (label === '<ALT>' && alternative !== 'none') alternative = 'later';
    else if (label === '<ALT_END>') alternative = 'none';
    else if (alternative === 'later') dropped++;
    else if (alternative === 'none' || label !== '@') {
      const start = parseDecimal(startText ?? '');
      const end = Number(formatSeconds(start + parseDecimal(durationText ?? '')));
      if (label === undefined || !Number.isFinite(end)) {
        const remedy = 'Write: recording, channel, start, duration and label, with times in seconds.';
        throw badManifest(where(), `"${text.slice(0, 80)}" is not a timed CTM line.`, remedy);
      }
      const channels = recordings.get(name) ?? new Map<string, Interval[]>();
      const intervals = channels.get(channel) ?? [];
      recordings.set(name, channels.set(channel, intervals));
      intervals.push(checkedInterval(start, end, label, where));
    }
  }
  if (alternative !== 'none') throw badManifest(source.name, 'An <ALT_BEGIN> has no <ALT_END>.', 'Add one.');
  if (dropped > 0) warn(work, `${source.name}: left out ${counted(dropped, 'word')} of later alternatives.`);
  return Array.from(recordings, ([name, channels]) => ({
    name,
    source: source.name,
    tiers: tiersOf(channels),
  }));
}
