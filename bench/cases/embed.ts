// Embedding a corpus from its files beside sherpa-onnx, on the same model and cores, with the model loaded beforehand.
import { auditCorpus, readCorpus } from '../../dist/node/index.js';
import { compare, sharedData, type BenchCase, type Contender } from '../harness.js';

/** The first run takes only so many, and its embeddings are the ones compared. */
const WARM_UP_FILES = 48;

const embed: BenchCase = async (scratch) => {
  const manifest = process.env.SONORANT_BENCH_CORPUS ?? sharedData('data', 'librispeech', 'test.csv');
  const { seconds } = await auditCorpus(await readCorpus(manifest));
  /** So many files at once, each inference on so many threads. */
  const contender = (name: string, workers: number, inner: number): Contender => ({
    name,
    script: name.startsWith('Sonorant') ? 'ours/embed.ts' : 'peers/embed.py',
    args: [manifest, sharedData('models', 'campplus.onnx'), workers, inner, WARM_UP_FILES, scratch],
    ...(name.startsWith('sherpa') && { required: 1.2 }),
  });
  const common = { amount: seconds, unit: 'audio seconds', tolerance: 0.01, rounds: 1 };
  await compare({
    ...common,
    title: 'Embedding LibriSpeech with CAM++, one core',
    contenders: [contender('Sonorant', 1, 1), contender('sherpa-onnx', 1, 1)],
  });
  await compare({
    ...common,
    title: 'Embedding LibriSpeech with CAM++, two cores',
    contenders: [
      contender('Sonorant, two workers', 2, 1),
      contender('Sonorant, two threads in each inference', 1, 2),
      contender('sherpa-onnx, two files at once', 2, 1),
      contender('sherpa-onnx, two threads in each inference', 1, 2),
    ],
  });
};

export default embed;
