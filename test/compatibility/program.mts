// A user's program, written against release 0.1.0. It has to compile and give that release's answers unchanged.
import { readFileSync } from 'node:fs';
import * as portable from 'sonorant';
import * as sonorant from 'sonorant/node';
import type { Audio, Gmm, Matrix, Recogniser, Recording, Speaker, Verification } from 'sonorant/node';

const head = ({ data }: { data: ArrayLike<number | bigint> }): number[] =>
  Array.from(data, Number).slice(0, 4);
const executor = sonorant.threadExecutor(1);
const work: sonorant.WorkOptions = { executor, signal: new AbortController().signal, onEvent() {} };

const voices = { speakers: 12, utterances: 5, wordsPerUtterance: 3, sampleRate: 8000 };
const corpus = await sonorant.readCorpus(sonorant.writeSyntheticCorpus('voices', voices));
const speakers = sonorant.columnTexts(corpus.table, 'speaker');
const rowsOf = (name: string): number[] => [...speakers.keys()].filter((row) => speakers[row] === name);
const [ann, bob] = [...new Set(speakers)].sort().map(rowsOf);
const audioAt = (row: number): Promise<Audio> => sonorant.readUtterance(sonorant.utteranceAt(corpus, row));
const extracted = await sonorant.extractFeatures(corpus, 'features', { settings: 'kaldi-mfcc', ...work });
const store: sonorant.Store = extracted.store;

async function computeFeatures() {
  const bytes = portable.encodeWav(await audioAt(0), { encoding: 'float32' });
  const audio = portable.resample(
    await portable.readAudio(bytes, { start: 0.1, end: 0.6, channel: 0 }),
    16000,
  );
  const noisy = await portable.augmentAudio(
    audio,
    { noise: { snr: [5, 20] } },
    portable.keyedRandom(1, 'noise'),
  );
  const settings = portable.featureSettings('kaldi-fbank', { bands: 40 });
  const { features } = portable.computeFeatures(noisy, settings);
  const stream = portable.createFeatureStream(settings, 16000);
  const streamed = stream.push(portable.toMono(noisy)).features.rows + stream.finish().features.rows;
  await sonorant.exportStore(store, 'features.npz');
  const { store: copy } = await sonorant.importStore('features.npz', 'copy', { dtype: 'float16' });
  const code = await sonorant
    .readAudio('absent.wav')
    .catch((error) => error instanceof portable.SonorantError && error.code);
  return [features.rows, features.cols, head(features), streamed, copy.length, copy.rowCount(3), code];
}

async function feedTrainer() {
  await sonorant.splitCorpus(corpus, 'splits', {
    ratios: [0.5, 0.25, 0.25],
    group: 'speaker',
    seed: 3,
    ...work,
  });
  const items = sonorant.labelItems(sonorant.storeItems(store), 'speaker', { encoding: 'int64' });
  const train = sonorant.subsetItems(items, await sonorant.readCorpus('splits/train.csv'));
  const scaled = sonorant.scaleItems(train, await sonorant.fitScaler(train, work));
  const batches = sonorant.batchItems(sonorant.cropItems(scaled, { length: 50 }), { size: 4, seed: 1 });
  const seen = [];
  const options = { steps: 2, shard: { index: 1, count: 2 }, ...work };
  for await (const { ids, arrays, lengths } of sonorant.iterateBatches(batches, options))
    seen.push([ids, arrays.features.shape, head(arrays.features), head(arrays.speaker), head(lengths)]);
  return seen;
}

async function alignPairs() {
  const few = sonorant.selectItems(sonorant.storeItems(store), [...ann, ...bob]);
  const pairs = await sonorant.alignWordPairs(few, 'pairs', { count: 3, distance: 'angular', ...work });
  const { ids } = await sonorant.batchWordPairs(pairs, { size: 2 }).get(0, 0);
  const { normalisedCost } = portable.dtw(store.readFrames(0), store.readFrames(1), { band: 20 });
  const { error } = await sonorant.abxError(few, { on: 'label', across: 'speaker', ...work });
  return [pairs.length, ids, normalisedCost, error];
}

async function trainModels() {
  const short = { iterations: 3, ...work };
  const { model, history } = await sonorant.trainGmm(store, { components: 4, initialise: 'split', ...short });
  sonorant.saveModel('ubm.safetensors', model);
  const ubm = portable.loadModel<Gmm>(readFileSync('ubm.safetensors'), 'gmm');
  const { store: statistics } = await sonorant.buildStatistics(store, 'statistics', { ubm, ...work });
  const extractor = await sonorant.trainIvector(statistics, { ubm, rank: 6, ...short });
  const { store: vectors } = await sonorant.buildEmbeddings(statistics, 'vectors', {
    model: extractor.model,
    ...work,
  });
  const transform = await sonorant.fitTransform(vectors, { steps: ['lda', 'length'], dimensions: 4 });
  const { model: backend } = await sonorant.trainPlda(vectors, { transform, ...short });
  const scored = sonorant.scoreStores(vectors, vectors, { backend, normaliseLength: true });
  const isv = await sonorant.trainIsv(statistics, { ubm, rank: 2, ...short });
  const jfa = await sonorant.trainJfa(statistics, { ubm, speakerRank: 3, channelRank: 2, ...short });
  const sums = sonorant.readStatistics(statistics, [ann[0], ann[1], bob[0]]);
  const linear: Matrix[] = [isv.model, jfa.model, sonorant.linearMapModel(ubm)].map((factors) => {
    const { offsets } = sonorant.enrollOffsets(factors, sums, { speakers: [[0, 1], [2]] });
    return sonorant.linearScores(offsets, sonorant.testVectors(factors, sums));
  });
  const plda = sonorant.scoreVectors(
    backend,
    sonorant.readVectors(vectors, [ann[0]]),
    sonorant.readVectors(vectors, ann),
  );
  return [history.map(({ objective }) => objective), scored.scores.length, head(plda), linear.map(head)];
}

function evaluateScores() {
  const random = portable.keyedRandom(0, 'scores');
  const isTarget = Uint8Array.from({ length: 400 }, (_, trial) => Number(trial % 4 === 0));
  const scores = Float64Array.from(isTarget, (target) => 2 * target + random.normal());
  const { weights, bias } = portable.fitCalibration([scores], isTarget, { targetPrior: 0.1 });
  const { threshold } = portable.falseAcceptThreshold(
    portable.summariseImpostors({ scores, isTarget }),
    0.05,
  );
  const matrix = { rows: 20, cols: 20, data: scores };
  const normalised = portable.normaliseScores(matrix, { speakers: portable.cohortStats(matrix, { top: 5 }) });
  return [portable.equalErrorRate({ scores, isTarget }), weights[0], bias, threshold, head(normalised)];
}

/** A later release may train better recognisers, so this keeps their decisions and not their scores. */
async function recogniseSpeakers() {
  const choices = { model: 'gmm', components: 8, augment: false, ...work } as const;
  const { metrics, files, trials } = await sonorant.runExperiment(corpus, { out: 'run', ...choices });
  const { eer } = sonorant.evaluateTrials(trials);
  const trained = await sonorant.trainRecogniser(corpus, { cache: 'cache', ...choices });
  const [enroll, test] = [
    [ann[0], bob[0]],
    [ann[1], bob[1]],
  ].map((rows) => sonorant.selectUtterances(corpus, rows));
  const scored = await sonorant.scoreCorpus(trained.recogniser, { enroll, test, cache: 'cache', ...work });

  const recogniser: Recogniser = sonorant.loadRecogniser(files.model);
  const recordings: Recording[] = await Promise.all([ann[0], ann[1], bob[0], bob[1], ann[2]].map(audioAt));
  const first = portable.enroll(recogniser, portable.enroll(recogniser, 'ann', [recordings[0]]), [
    recordings[1],
  ]);
  sonorant.saveSpeakers('speakers.safetensors', [
    first,
    portable.enroll(recogniser, 'bob', recordings.slice(2, 4)),
  ]);
  const enrolled: Speaker[] = portable.loadSpeakers(
    portable.encodeSpeakers(sonorant.loadSpeakers('speakers.safetensors')),
  );
  const [own, other]: Verification[] = enrolled.map((speaker) =>
    portable.verify(recogniser, speaker, recordings[4], { falseAcceptRate: 0.05 }),
  );
  const { ranking } = portable.identify(recogniser, enrolled, recordings[4]);
  return {
    run: [eer === metrics.eer, eer < 0.35, sonorant.readScores(files.scores).scores.length],
    scored: [scored.trials.speakers, scored.trials.scores.length],
    decided: [
      own.score > other.score,
      own.accepted === own.score >= own.threshold,
      ranking.map(({ speaker }) => speaker),
    ],
    starter: sonorant.enroll(sonorant.loadStarterRecogniser(), 'ann', recordings).recordings.length,
  };
}

const answers: Record<string, unknown> = {};
for (const job of [computeFeatures, feedTrainer, alignPairs, trainModels, evaluateScores, recogniseSpeakers])
  answers[job.name] = await job();
await executor.close();
console.log(JSON.stringify(answers));
