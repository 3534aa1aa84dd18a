// The page hears one thing at a time, for one of its parts.
import { signal } from '@preact/signals';
import type { Audio } from 'sonorant/audio';
import { LONGEST_CLIP_SECONDS } from '../audio/clips.js';
import { microphone, type Feed } from '../audio/microphone.js';
import { stopPlaying } from './player.js';

type OnBlock = Parameters<Feed>[1];

export interface Listening {
  /** The part of the page that is listening. */
  readonly owner: string;
  /** Each gets every block of samples. */
  readonly listeners: Set<OnBlock>;
  stop(): void;
}

export const listening = signal<Listening>();
export const heardSeconds = signal(0);

/** Resolves when the feed ends, is stopped or is abandoned. Whoever was listening before is stopped. */
export async function listen(
  owner: string,
  feed: Feed,
  signal: AbortSignal,
  onBlock: OnBlock,
): Promise<void> {
  listening.peek()?.stop();
  stopPlaying();
  const stopped = new AbortController();
  const own = { owner, listeners: new Set([onBlock]), stop: () => stopped.abort() };
  listening.value = own;
  heardSeconds.value = 0;
  try {
    await feed(AbortSignal.any([signal, stopped.signal]), (samples, sampleRate) => {
      heardSeconds.value += samples.length / sampleRate;
      for (const listener of own.listeners) listener(samples, sampleRate);
    });
  } finally {
    if (listening.peek() === own) listening.value = undefined;
  }
}

/** From the microphone, until it is stopped or reaches the limit. */
export async function record(
  owner: string,
  signal: AbortSignal,
): Promise<Audio & { readonly name: string; readonly isFull: boolean }> {
  const name = `Recording at ${new Date().toLocaleTimeString()}`;
  const blocks: BlobPart[] = [];
  let [sampleRate, isFull] = [0, false];
  await listen(owner, microphone, signal, (samples, rate) => {
    sampleRate = rate;
    blocks.push(samples as Float32Array<ArrayBuffer>);
    if ((isFull = heardSeconds.peek() >= LONGEST_CLIP_SECONDS)) listening.peek()?.stop();
  });
  if (blocks.length === 0) throw new Error('Nothing was recorded. Press Record, talk, and then press Stop.');
  return { name, isFull, sampleRate, channels: [new Float32Array(await new Blob(blocks).arrayBuffer())] };
}
