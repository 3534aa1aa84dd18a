import { encodeWav } from '../../audio/encode-wav.js';
import { SYNTHETIC_WORDS } from '../../audio/synthesis/lexicon.js';
import { synthesiseSpeech } from '../../audio/synthesis/synthesise-speech.js';
import { writeOutput } from '../../core/io/write-file.js';
import { checkInteger } from '../../core/options.js';
import { files } from '../../core/platform.js';
import { keyedRandom, permutation } from '../../core/random.js';
import { writeCsv } from '../csv/csv-writer.js';

export interface SyntheticCorpusOptions {
  readonly speakers: number;
  /** For each speaker. */
  readonly utterances: number;
  /** 4 by default. */
  readonly wordsPerUtterance?: number;
  /** 16,000 by default. */
  readonly sampleRate?: number;
  readonly seed?: number;
}

const MOST_UTTERANCES = 1_000_000;
/** Labels are the ten digits, which are the first words of the vocabulary. */
const LABEL_COUNT = 10;

const numbered = (prefix: string, index: number, count: number): string =>
  prefix + String(index + 1).padStart(Math.max(2, String(count).length), '0');

/**
 * Writes synthetic speech to `folder/recordings/SPEAKER/ID.wav`, and returns the path of its manifest,
 * `folder/corpus.csv` (`id`, `path`, `speaker`, `label`, `text`). The label is the first word: each speaker
 * goes through the digits in turn. The other words are random, and the ids are shuffled.
 */
export function writeSyntheticCorpus(folder: string, options: SyntheticCorpusOptions): string {
  const { speakers, utterances, wordsPerUtterance = 4, sampleRate, seed = 0 } = options;
  const total = checkInteger('speakers', speakers, 1) * checkInteger('utterances', utterances, 1);
  checkInteger('speakers × utterances', total, 1, MOST_UTTERANCES);
  checkInteger('wordsPerUtterance', wordsPerUtterance, 1, 1000);

  const numbers = permutation(total, keyedRandom(seed, 'synthetic ids'));
  const rows = Array.from(numbers, (number, index) => {
    const [speaker, take] = [Math.floor(index / utterances), index % utterances];
    const random = keyedRandom(seed, 'synthetic words', speaker, take);
    const words = Array.from(
      { length: wordsPerUtterance },
      (_, place) =>
        SYNTHETIC_WORDS[place === 0 ? take % LABEL_COUNT : random.integer(SYNTHETIC_WORDS.length)],
    );
    const { audio } = synthesiseSpeech({ speaker, words, take, seed, sampleRate });
    const [id, name] = [numbered('u', number, total), numbered('speaker', speaker, speakers)];
    const path = `recordings/${name}/${id}.wav`;
    writeOutput(files().path.join(folder, path), [encodeWav(audio)]);
    return [id, path, name, words[0], words.join(' ')];
  });

  const manifest = files().path.join(folder, 'corpus.csv');
  writeCsv(manifest, ['id', 'path', 'speaker', 'label', 'text'], rows);
  return manifest;
}
