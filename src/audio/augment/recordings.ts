// Noises and impulse responses from the user's folders.
import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import type { Random } from '../../core/random.js';
import { joinChunks } from '../audio.js';
import { openAudio } from '../open-audio.js';
import { readAudio } from '../read-audio.js';
import { resampleSamples } from '../resample.js';
import { recentRecordingsIn } from './recording-folder.js';

export { recordingsIn } from './recording-folder.js';

const LONGEST_RESPONSE_SECONDS = 30;
const MOST_SILENT_DRAWS = 20;
/** Each thread keeps the first short recordings that it meets, since decoding one costs more than all the rest. */
const MOST_KEPT_SAMPLES = 16e6;
const LONGEST_KEPT_SECONDS = 30;

interface KnownRecording {
  readonly path: string;
  readonly seconds: number;
  /** The whole first channel, at the rate that was asked for. */
  readonly kept?: Float32Array;
}

const known = new Map<string, Promise<KnownRecording>>();
let keptSamples = 0;

/** One decoding finds the length and gives what is kept. */
async function meet(path: string, sampleRate: number): Promise<KnownRecording> {
  const reader = await openAudio(path);
  try {
    const longest = keptSamples < MOST_KEPT_SAMPLES ? LONGEST_KEPT_SECONDS * reader.sampleRate : 0;
    const chunks: Float32Array[][] = [];
    let length = 0;
    for await (const chunk of reader.chunks({ channel: 0 })) {
      length += chunk[0].length;
      if (length <= longest) chunks.push(chunk);
    }
    const seconds = length / reader.sampleRate;
    if (length > longest || length === 0) return { path, seconds };
    const samples = resampleSamples(joinChunks(chunks)[0], reader.sampleRate, sampleRate);
    keptSamples += samples.length;
    return { path, seconds, kept: samples };
  } finally {
    reader.close();
  }
}

function pick(folder: string, sampleRate: number, random: Random): Promise<KnownRecording> {
  const paths = recentRecordingsIn(folder);
  const path = paths[random.integer(paths.length)];
  const key = JSON.stringify([path, files().stat(path), sampleRate]);
  const recording =
    known.get(key) ??
    meet(path, sampleRate).catch((error: unknown) => {
      known.delete(key);
      throw error;
    });
  known.set(key, recording);
  return recording;
}

/** Samples `first` to `first + length` of a file's first channel, or all of it. Never write to them. */
async function samplesOf(
  { path, kept }: KnownRecording,
  sampleRate: number,
  part?: { first: number; length: number },
): Promise<Float32Array> {
  if (kept) return part ? kept.subarray(part.first, part.first + part.length) : kept;
  const range = part && { start: part.first / sampleRate, end: (part.first + part.length) / sampleRate };
  return (await readAudio(path, { ...range, sampleRate, channel: 0 })).channels[0];
}

/** A random stretch of a random file. A short file is looped, from a random point. */
export async function recordedNoise(
  folder: string,
  length: number,
  sampleRate: number,
  random: Random,
): Promise<Float32Array> {
  for (let attempt = 0; attempt < MOST_SILENT_DRAWS; attempt++) {
    const recording = await pick(folder, sampleRate, random);
    const spare = Math.floor(recording.seconds * sampleRate) - length;
    const first = random.integer(Math.max(spare, 0) + 1);
    const part = await samplesOf(recording, sampleRate, spare >= 0 ? { first, length } : undefined);
    const noise = new Float32Array(length);
    const shift = spare >= 0 ? 0 : random.integer(part.length);
    for (let at = -shift; at < length && part.length > 0; at += part.length)
      noise.set(part.subarray(Math.max(0, -at), length - at), Math.max(0, at));
    if (noise.some((sample) => sample !== 0)) return noise;
  }
  throw new SonorantError('bad-data', {
    where: folder,
    problem: `${MOST_SILENT_DRAWS} stretches of noise in a row were silent.`,
    remedy: 'Remove the silent recordings.',
  });
}

/** A random file's first channel, and the place of its direct sound: the largest sample. */
export async function recordedResponse(
  folder: string,
  sampleRate: number,
  random: Random,
): Promise<{ response: Float32Array; delay: number }> {
  const recording = await pick(folder, sampleRate, random);
  const refuse = (problem: string): SonorantError =>
    new SonorantError('bad-data', {
      where: recording.path,
      problem,
      remedy: 'Keep only impulse responses in its folder.',
    });
  if (recording.seconds > LONGEST_RESPONSE_SECONDS)
    throw refuse(`The impulse response is longer than ${LONGEST_RESPONSE_SECONDS} s.`);
  const response = await samplesOf(recording, sampleRate);
  let delay = 0;
  for (let i = 1; i < response.length; i++) if (Math.abs(response[i]) > Math.abs(response[delay])) delay = i;
  if (response[delay] === 0) throw refuse('The impulse response is silent.');
  return { response, delay };
}
