// Noises and impulse responses from the user's folders.
import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import type { Random } from '../../core/random.js';
import { openAudio } from '../open-audio.js';
import { readAudio } from '../read-audio.js';
import { recentRecordingsIn } from './recording-folder.js';

export { recordingsIn } from './recording-folder.js';

const LONGEST_RESPONSE_SECONDS = 30;
const MOST_SILENT_DRAWS = 20;
/** Each thread keeps the first short recordings that it meets, since decoding one costs more than all the rest. */
const MOST_KEPT_SAMPLES = 16e6;
const LONGEST_KEPT_SECONDS = 30;

const durations = new Map<string, number>();
const kept = new Map<string, Float32Array>();
let keptSamples = 0;

function pick(folder: string, random: Random): string {
  const paths = recentRecordingsIn(folder);
  return paths[random.integer(paths.length)];
}

async function durationOf(path: string): Promise<number> {
  const key = JSON.stringify([path, files().stat(path)]);
  const known = durations.get(key);
  if (known !== undefined) return known;
  const reader = await openAudio(path);
  try {
    let length = 0;
    for await (const [samples] of reader.chunks()) length += samples.length;
    durations.set(key, length / reader.sampleRate);
    return length / reader.sampleRate;
  } finally {
    reader.close();
  }
}

/** Samples `first` to `first + length` of a file's first channel, or all of it. Never write to them. */
async function samplesOf(
  path: string,
  sampleRate: number,
  part?: { first: number; length: number },
): Promise<Float32Array> {
  const key = JSON.stringify([path, files().stat(path), sampleRate]);
  let whole = kept.get(key);
  if (!whole) {
    const keeps = keptSamples < MOST_KEPT_SAMPLES && (await durationOf(path)) <= LONGEST_KEPT_SECONDS;
    const range = part &&
      !keeps && { start: part.first / sampleRate, end: (part.first + part.length) / sampleRate };
    [whole] = (await readAudio(path, { ...range, sampleRate, channel: 0 })).channels;
    if (range) return whole;
    if (keeps && !kept.has(key)) {
      kept.set(key, whole);
      keptSamples += whole.length;
    }
  }
  return part ? whole.subarray(part.first, part.first + part.length) : whole;
}

/** A random stretch of a random file. A short file is looped, from a random point. */
export async function recordedNoise(
  folder: string,
  length: number,
  sampleRate: number,
  random: Random,
): Promise<Float32Array> {
  for (let attempt = 0; attempt < MOST_SILENT_DRAWS; attempt++) {
    const path = pick(folder, random);
    const spare = Math.floor((await durationOf(path)) * sampleRate) - length;
    const first = random.integer(Math.max(spare, 0) + 1);
    const part = await samplesOf(path, sampleRate, spare >= 0 ? { first, length } : undefined);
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
  const path = pick(folder, random);
  const refuse = (problem: string): SonorantError =>
    new SonorantError('bad-data', {
      where: path,
      problem,
      remedy: 'Keep only impulse responses in its folder.',
    });
  if ((await durationOf(path)) > LONGEST_RESPONSE_SECONDS)
    throw refuse(`The impulse response is longer than ${LONGEST_RESPONSE_SECONDS} s.`);
  const response = await samplesOf(path, sampleRate);
  let delay = 0;
  for (let i = 1; i < response.length; i++) if (Math.abs(response[i]) > Math.abs(response[delay])) delay = i;
  if (response[delay] === 0) throw refuse('The impulse response is silent.');
  return { response, delay };
}
