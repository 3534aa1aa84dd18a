// Streams of the LibriSpeech test clips, and what a live stream observes in them. That does not depend on who is
// enrolled, so each look is encoded once for every gallery.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { joinChunks } from '../../dist/audio/audio.js';
import * as sonorant from '../../dist/node/index.js';
import { soundOf } from '../../dist/speakers/encoders/sound.js';
import type { LiveScorer } from '../../dist/speakers/live/live-types.js';
import type { Observation } from '../../dist/speakers/live/looks.js';
import { createObserver } from '../../dist/speakers/live/observer.js';
import type { Heard } from '../../dist/speakers/recogniser/heard.js';
import { hearSound, openEncoder } from '../../dist/speakers/recogniser/listener.js';

export const SAMPLE_RATE = 16_000;

/** One speaker's audio. */
export interface Turn {
  readonly speaker: string;
  readonly samples: Float32Array;
}

/** `known` is how much audio had been pushed when it came out, in seconds. */
export interface Seen {
  readonly observation: Observation<Heard>;
  readonly known: number;
}

export async function readClips(path: string): Promise<Turn[]> {
  const corpus = await sonorant.readCorpus(path);
  const clips: Turn[] = [];
  for (const [row, speaker] of sonorant.columnTexts(corpus.table, 'speaker').entries()) {
    const utterance = sonorant.utteranceAt(corpus, row);
    const audio = await sonorant.readAudio(utterance.path, { ...utterance, sampleRate: SAMPLE_RATE });
    clips.push({ speaker, samples: audio.channels[0] });
  }
  return clips;
}

export const joinTurns = (turns: readonly Turn[]): Float32Array =>
  joinChunks(turns.map(({ samples }) => [samples]))[0];

/** Each speaker's clips, `count` at a time. Everyone's first comes before anyone's second. */
export function longTurns(clips: readonly Turn[], count: number): Turn[] {
  const ranked = [...new Set(clips.map(({ speaker }) => speaker))].flatMap((speaker) => {
    const own = clips.filter((clip) => clip.speaker === speaker);
    return Array.from({ length: Math.floor(own.length / count) }, (_, rank) => ({
      rank,
      speaker,
      samples: joinTurns(own.slice(rank * count, (rank + 1) * count)),
    }));
  });
  return ranked.sort((a, b) => a.rank - b.rank);
}

type Encoding = Omit<LiveScorer<Heard>, 'decide'>;

/** A network's embeddings are kept in `cache`, by their samples. Statistics are large, and quick to make again. */
export async function cachedEncoding(
  model: sonorant.Recogniser,
  forms: { readonly narrowed?: boolean },
  cache: string,
): Promise<Encoding & { close(): Promise<void> }> {
  const encoder = await openEncoder(model);
  const kept = (existsSync(cache) ? deserialize(readFileSync(cache)) : new Map()) as Map<string, Heard>;
  const { sampleRate } = model;
  return {
    sampleRate,
    async encode(samples) {
      const key = createHash('sha1').update(JSON.stringify(forms)).update(samples).digest('hex');
      const sound = soundOf({ sampleRate, channels: [samples] }, sampleRate, 'The stream', {});
      const heard = kept.get(key) ?? (await hearSound(model, encoder, sound, forms));
      if (heard.embeddings) kept.set(key, heard);
      // The starter's scorers need no frames.
      return { ...heard, statistics: heard.statistics?.map(({ zeroth, first }) => ({ zeroth, first })) };
    },
    close() {
      writeFileSync(cache, serialize(kept));
      return encoder.close();
    },
  };
}

/** A call is observed as far as its last possible decision. */
export async function observe(encoding: Encoding, samples: Float32Array, follow: boolean): Promise<Seen[]> {
  const observer = createObserver(encoding, { sampleRate: SAMPLE_RATE, follow });
  const { input } = observer;
  const seen: Seen[] = [];
  let pushed = 0;
  async function add(block: Float32Array, last?: boolean): Promise<boolean> {
    const observations = await observer.observe(block, last);
    pushed += block.length;
    seen.push(...observations.map((observation) => ({ observation, known: pushed / SAMPLE_RATE })));
    return !follow && observations.some((one) => one.type === 'look' && one.endsRound);
  }
  for (const block of input.blocks(input.bytesOf(samples))) if (await add(block)) return seen;
  await add(input.rest(), true);
  return seen;
}
