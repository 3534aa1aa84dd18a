// Enrollment and test lists under several conditions, made from training speakers and training sounds alone.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as sonorant from '../../dist/node/index.js';

const RATE = 16_000;
const SPEAKERS = 40;
/** The starter model was trained on these. Its stand-in gets every other speaker, and the lists get the rest. */
export const TRAINED_CORPORA = ['an4', 'speechocean'];
export const isTrainedOn = (speakers, speaker) => [...new Set(speakers)].sort().indexOf(speaker) % 2 === 1;
const mono = (samples) => ({ sampleRate: RATE, channels: [samples] });

const ffmpeg = (bytes, ...args) =>
  execFileSync('ffmpeg', ['-v', 'error', '-i', '-', ...args, '-'], { input: bytes, maxBuffer: 1 << 26 });

/** Each turns one recording into the bytes of a file. `shared` draws alike for everyone in the list. */
function conditions(sounds) {
  const rooms = { folder: join(sounds, 'rooms') };
  const noise = (snr) => ({ folder: join(sounds, 'noise'), snr });
  const wav = (audio) => {
    const [samples] = audio.channels;
    const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    return sonorant.encodeWav({ ...audio, channels: [samples.map((sample) => (0.7 * sample) / peak)] });
  };
  const altered = async (audio, settings, random) =>
    wav(await sonorant.augmentAudio(audio, settings, random));
  const line = async (audio, { shared }) => {
    const channel = { ripple: 1, tilt: 0, lowCut: [180, 350], highCut: [3200, 3700] };
    return ffmpeg(await altered(audio, { channel }, shared), '-ar', '8000', '-c:a', 'pcm_alaw', '-f', 'au');
  };
  return {
    clean: wav,
    line,
    codec: (audio) => ffmpeg(wav(audio), '-c:a', 'libopus', '-b:a', '12k', '-f', 'ogg'),
    microphone: (audio, { shared }) => altered(audio, { channel: { highCut: [5500, 7500] } }, shared),
    room: async (audio, { shared, own }) =>
      altered(
        await sonorant.augmentAudio(audio, { reverb: rooms }, shared),
        { noise: { kinds: ['coloured'], snr: 18 } },
        own,
      ),
    noisy: (audio, { shared }) => altered(audio, { reverb: rooms, noise: noise(12) }, shared),
    tones: ({ channels: [samples] }) => {
      const peak = samples.reduce((most, sample) => Math.max(most, sample), 0);
      const key = (_, i) =>
        0.2 * peak * (Math.sin((2 * Math.PI * 770 * i) / RATE) + Math.sin((2 * Math.PI * 1336 * i) / RATE));
      return wav(mono(Float32Array.from([...samples, ...Array.from({ length: 0.7 * RATE }, key)])));
    },
    distant: (audio, { own }) => altered(audio, { reverb: rooms, noise: noise([6, 20]) }, own),
  };
}

/** Corpus, enrollment condition, test condition. */
const LISTS = [
  ['librispeech', 'clean', 'clean'],
  ['librispeech', 'line', 'line'],
  ['librispeech', 'codec', 'codec'],
  ['librispeech', 'microphone', 'microphone'],
  ['librispeech', 'room', 'room'],
  ['librispeech', 'noisy', 'noisy'],
  ['librispeech', 'tones', 'tones'],
  ['librispeech', 'clean', 'line'],
  ['librispeech', 'clean', 'distant'],
  ['commands', 'clean', 'clean'],
  ['an4', 'clean', 'clean'],
  ['an4', 'line', 'line'],
  ['speechocean', 'clean', 'clean'],
  ['speechocean', 'room', 'room'],
];

/** Writes the lists that `out` lacks, and returns each one's name, corpus and folder. */
export async function writeDevelopmentLists(data, out) {
  const alter = conditions(join(data, 'sounds', 'train'));
  const lists = [];
  for (const [name, enrolled, tested] of LISTS) {
    const title = `${name}-${enrolled}-${tested}`;
    const folder = join(out, title);
    lists.push({ title, corpus: name, folder });
    if (existsSync(join(folder, 'test.csv'))) continue;
    mkdirSync(folder, { recursive: true });
    const corpus = await sonorant.readCorpus(join(data, name, 'train.csv'));
    const speakers = sonorant.columnTexts(corpus.table, 'speaker');
    const rowsOf = (speaker) => [...speakers.keys()].filter((row) => speakers[row] === speaker);
    const order = (speaker) => sonorant.keyedRandom(0, title, speaker).uniform();
    const chosen = [...new Set(speakers)]
      .filter((speaker) => rowsOf(speaker).length >= 4)
      .filter((speaker) => !TRAINED_CORPORA.includes(name) || !isTrainedOn(speakers, speaker))
      .sort((a, b) => order(a) - order(b))
      .slice(0, SPEAKERS);
    const lines = { enroll: ['id,path,speaker'], test: ['id,path,speaker'] };
    for (const speaker of chosen) {
      const rows = rowsOf(speaker).slice(0, 8);
      for (const [at, row] of rows.entries()) {
        const [part, condition] =
          at < Math.min(3, rows.length >> 1) ? ['enroll', enrolled] : ['test', tested];
        const utterance = sonorant.utteranceAt(corpus, row);
        const audio = await sonorant.readUtterance(utterance, { sampleRate: RATE });
        const draws = { shared: sonorant.keyedRandom(0, title), own: sonorant.keyedRandom(0, title, row) };
        writeFileSync(join(folder, `${row}.audio`), await alter[condition](audio, draws));
        lines[part].push(`${row},${row}.audio,${speaker}`);
      }
    }
    for (const part of ['enroll', 'test'])
      writeFileSync(join(folder, `${part}.csv`), `${lines[part].join('\n')}\n`);
  }
  return lists;
}
