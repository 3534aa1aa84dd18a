// NIST's files of who spoke when (RTTM), and of the regions to score (UEM).
import { numberedLines, withTextFile, type TextOptions, type TextSource } from '../../core/io/text-file.js';
import { badManifest } from '../listing/listing.js';
import { formatSeconds, parseDecimal } from '../listing/settle-times.js';
import { unescapeField } from './rttm-names.js';
import { checkedSpan, groupBy, type TimeSpan, type Turn } from './turn.js';

/** A part of a recording that is to be scored. */
export interface ScoredRegion extends TimeSpan {
  readonly recording: string;
}

const COMMENT = /^[;#]/;
const OTHER_TYPES =
  /^(SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|(NON-)?LEX(EME)?|NON-SPEECH|FILLER|EDIT|IP|SU|CB|A\/P)$/;

/** These formats have no thousands, so a comma is a decimal mark. */
const seconds = (field = ''): number => parseDecimal(field.replace(',', '.'));

/** In a file of tabs, a name may hold spaces. */
function fieldsOf(text: string, least: number): string[] {
  const tabbed = text.split(/ *\t[\t ]*/);
  return tabbed.length >= least ? tabbed : text.split(/[ \t]+/);
}

/** Channels count from 1, or now and then from 0. Where there is only the first, none is named. */
function withChannelsFromZero(turns: Turn[]): Turn[] {
  const first = turns.some(({ channel }) => channel === 0) ? 0 : 1;
  return [...groupBy(turns, (turn) => turn.recording).values()].flatMap((own) => {
    const namesChannels = own.some(({ channel = 0 }) => channel > 1 || channel !== (own[0].channel ?? 0));
    return own.map(({ channel = first, ...turn }) =>
      namesChannels ? { ...turn, channel: channel - first } : turn,
    );
  });
}

/** `SPEAKER recording channel start duration <NA> <NA> name <NA> <NA>`. The format's other types are passed over. */
export function parseRttm(source: TextSource): Turn[] {
  const turns: Turn[] = [];
  for (const { line, text } of numberedLines(source)) {
    const fields = fieldsOf(text, 8);
    const [type, recording, channel, startText, durationText, , , speaker] = fields;
    if (COMMENT.test(text) || OTHER_TYPES.test(type.toUpperCase())) continue;
    const where = `${source.name}, line ${line}`;
    const [start, duration] = [seconds(startText), seconds(durationText)];
    // After the name come a confidence and a time. Anything else there is more of a name.
    const spills = fields.slice(8).some((field) => !/^(<?N\/?A>?|[\d.,e+*-]+)$/i.test(field));
    if (type.toUpperCase() !== 'SPEAKER' || !speaker || spills || Number.isNaN(start + duration)) {
      const remedy =
        'Write "SPEAKER recording 1 start duration <NA> <NA> name <NA> <NA>", with no space in a name.';
      throw badManifest(where, `"${text.slice(0, 100)}" is not an RTTM line.`, remedy);
    }
    turns.push({
      recording: unescapeField(recording),
      speaker: unescapeField(speaker),
      ...checkedSpan(start, Number(formatSeconds(start + duration)), where),
      channel: /^\d$|^\d\d$/.test(channel) ? Number(channel) : { A: 1, B: 2 }[channel],
    });
  }
  return withChannelsFromZero(turns);
}

/** Reads a UEM file, whose lines are `recording channel start end`. */
export function readUem(path: string, options: TextOptions = {}): ScoredRegion[] {
  const regions: ScoredRegion[] = [];
  withTextFile(path, options, (source) => {
    for (const { line, text } of numberedLines(source)) {
      if (COMMENT.test(text)) continue;
      const where = `${path}, line ${line}`;
      const fields = fieldsOf(text, 4);
      const [start, end] = [seconds(fields[2]), seconds(fields[3])];
      if (fields.length !== 4 || Number.isNaN(start + end))
        throw badManifest(
          where,
          `"${text.slice(0, 100)}" is not a UEM line.`,
          'Write "recording 1 start end".',
        );
      regions.push({ recording: unescapeField(fields[0]), ...checkedSpan(start, end, where) });
    }
  });
  if (regions.length > 0) return regions;
  throw badManifest(path, 'The file lists no region.', 'Write a line of "recording 1 start end" for each.');
}
