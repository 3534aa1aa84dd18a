// Words to speakers, for `transcript` and `diarize --transcript`.
import { SonorantError } from '../../core/errors.js';
import type { WorkOptions } from '../../core/work/work.js';
import { attributeWords, type AttributedWords } from '../../corpus/transcripts/attribute-words.js';
import { readTranscript } from '../../corpus/transcripts/read-transcript.js';
import { turnFormatOf, type Turn } from '../../corpus/turns/turns.js';

export const TRANSCRIPT_HELP = "Whisper's JSON, SRT, WebVTT or CTM, or a folder of them";

/** Reads a transcript now, so that a bad one fails early. The result divides its words as suits the output. */
export async function openTranscript(
  path: string,
  { out, encoding }: { readonly out: string; readonly encoding?: string },
  { onEvent }: WorkOptions,
): Promise<(turns: readonly Turn[]) => AttributedWords> {
  const format = turnFormatOf(out);
  if (format === 'rttm') {
    const remedy = 'End the name in .txt, .vtt, .srt, .json, .csv or .TextGrid.';
    throw new SonorantError('bad-option', {
      where: out,
      problem: 'RTTM has no place for the words.',
      remedy,
    });
  }
  const passages = await readTranscript(path, { encoding, onEvent });
  return (turns) =>
    attributeWords(passages, turns, { keepPassages: format === 'vtt' || format === 'srt', onEvent });
}
