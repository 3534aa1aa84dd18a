import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeWav, readCorpus, readUtterance, utteranceAt } from '../../dist/node/index.js';
import { compare, onEachVariant, sharedData, type BenchCase } from '../harness.js';

/** The tools define log-mel in two ways, so each meets Sonorant on its own definition. */
const logMel: BenchCase = async (scratch) => {
  const corpus = await readCorpus(sharedData('data/an4/test.csv'));
  const folder = join(scratch, 'audio');
  mkdirSync(folder);
  let seconds = 0;
  for (let row = 0; row < corpus.table.length; row++) {
    const audio = await readUtterance(utteranceAt(corpus, row));
    writeFileSync(join(folder, `${row}.wav`), encodeWav(audio));
    seconds += audio.channels[0].length / audio.sampleRate;
  }

  const common = { amount: seconds, unit: 'audio seconds', tolerance: 1e-4 };
  const ours = (definition: string) =>
    onEachVariant({ script: 'ours/log-mel.ts', args: [folder, definition] });
  const peer = (name: string) => ({ name, script: 'peers/log_mel.py', args: [folder, name], required: 5 });
  await compare({
    ...common,
    title: '80-band log-mel at 16 kHz, centred 400-point frames',
    contenders: [...ours('librosa'), peer('torchaudio'), peer('librosa')],
  });
  await compare({
    ...common,
    title: "80-band log-mel at 16 kHz, Kaldi's frames",
    contenders: [...ours('kaldi'), peer('Kaldi'), peer('torchaudio.compliance')],
  });
};

export default logMel;
