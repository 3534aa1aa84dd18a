import { wholeText, withTextFile, type TextOptions, type TextSource } from '../../core/io/text-file.js';
import type { WorkOptions } from '../../core/work/work.js';
import { parseCtm } from '../alignments/ctm.js';
import { badManifest } from '../listing/listing.js';
import { parseCues } from '../turns/cues.js';
import { filesOfKind, recordingOfFile } from '../turns/read-turns.js';
import { unescapeField } from '../turns/rttm-names.js';
import { parseWhisper, type TimedText } from './whisper.js';

/** A recogniser's segment or a subtitle, which may hold the words of several people. */
export interface Passage extends TimedText {
  readonly recording: string;
  /** From 0, where a CTM file tells channels apart. */
  readonly channel?: number;
  /** Those of its words that have times, in order. */
  readonly words?: readonly TimedText[];
}

/** In a folder, only the first of these kinds that is present is read. Whisper writes several, and JSON says most. */
const KINDS = [/\.json(\.gz)?$/i, /\.ctm(\.gz)?$/i, /\.vtt(\.gz)?$/i, /\.srt(\.gz)?$/i];

/** CTM has only words. They make passages of a subtitle's length, which end at pauses. */
const PASSAGE = { pause: 0.5, seconds: 7 };

function passagesOfCtm(source: TextSource, work: WorkOptions): Passage[] {
  return parseCtm(source, work).flatMap(({ name, tiers }) =>
    tiers.flatMap(({ channel, intervals }) => {
      const runs: TimedText[][] = [];
      for (const { start, end, label: text } of intervals) {
        const run = runs.at(-1);
        const goesOn =
          run && start - run[run.length - 1].end < PASSAGE.pause && end - run[0].start <= PASSAGE.seconds;
        if (!goesOn) runs.push([]);
        runs[runs.length - 1].push({ start: Math.max(start, 0), end: Math.max(end, 0), text });
      }
      return runs.map((words) => {
        const [{ start }, { end }] = [words[0], words[words.length - 1]];
        const text = words.map((word) => word.text).join(' ');
        return { recording: unescapeField(name), channel, start, end, text, words };
      });
    }),
  );
}

function parseTranscript(source: TextSource, recording: string, work: WorkOptions): Passage[] {
  const [isJson, isCtm, ...areCues] = KINDS.map((kind) => kind.test(source.name));
  if (isCtm) return passagesOfCtm(source, work);
  if (isJson)
    return parseWhisper(wholeText(source), source.name).map((segment) => ({ recording, ...segment }));
  if (areCues.includes(true))
    return parseCues(source).map(({ start, end, text }) => ({ recording, start, end, text }));
  throw badManifest(source.name, 'The name does not say its format.', 'End it in .json, .srt, .vtt or .ctm.');
}

/**
 * Reads timed text for `attributeWords`: Whisper's JSON (whisper.cpp's and WhisperX's too), SRT, WebVTT or CTM, or a
 * folder of them. But for CTM, a file is of the recording that it is named after.
 */
export async function readTranscript(
  path: string,
  options: WorkOptions & TextOptions = {},
): Promise<Passage[]> {
  const found = await filesOfKind(path, KINDS, options);
  if (found.length === 0)
    throw badManifest(path, 'The folder holds no transcripts.', 'Give .json, .srt, .vtt or .ctm files.');
  return found.flatMap(({ path: file, name }) =>
    withTextFile(file, options, (source) => parseTranscript(source, recordingOfFile(name), options)),
  );
}
