// `npx tsx test/formats/make.js`, after a build: writes a tiny file of each stored format, from synthetic speech,
// to test/fixtures/formats/VERSION. Run it for a release that changes a format, and keep the earlier folders.
import { copyFileSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as sonorant from 'sonorant/node';
import manifest from '../../package.json' with { type: 'json' };
import { tinyNetwork } from '../speakers/tiny-network.js';
import { batchesOf, RECOGNISERS, usesIn, work } from './uses.js';

const folder = fileURLToPath(new URL(`../fixtures/formats/${manifest.version}`, import.meta.url));
if (existsSync(folder)) throw new Error(`${folder} exists. A release's files are never made again.`);
const at = (...names) => join(folder, ...names);
const saveJson = (path, value) => writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);

const made = {};
function keep(name, value, save = sonorant.saveModel) {
  save(at(name), value);
  return (made[name] = value);
}

// Enough speakers for a recogniser to have a cohort, and a few of them for all else.
const voices = { speakers: 24, utterances: 4, wordsPerUtterance: 2, sampleRate: 8000 };
const corpus = await sonorant.readCorpus(sonorant.writeSyntheticCorpus(at('scratch'), voices));
const speakers = sonorant.columnTexts(corpus.table, 'speaker');
const rowsOf = (name) => [...speakers.keys()].filter((row) => speakers[row] === name);
const names = [...new Set(speakers)].sort();
const few = sonorant.selectUtterances(corpus, names.slice(0, 4).flatMap(rowsOf));
const [enrollment, speech, , , stranger] = [0, 1, 2, 3, 4].map((row) => sonorant.utteranceAt(few, row).path);
copyFileSync(enrollment, at('enrolment.wav'));
copyFileSync(speech, at('speech.wav'));

async function makeStoresAndModels() {
  const settings = sonorant.featureSettings('kaldi-mfcc', { cepstra: 4, detectSpeech: true });
  const { store } = await sonorant.extractFeatures(few, at('features'), {
    settings,
    dtype: 'float16',
    ...work,
  });
  const train = async (trainer, data, options) => {
    const { model } = await trainer(data, { iterations: 3, ...options, ...work });
    return keep(`${model.kind}.safetensors`, model);
  };
  await train(sonorant.trainKMeans, store, { components: 3 });
  await train(sonorant.trainPpca, store, { rank: 2 });
  const ubm = await train(sonorant.trainGmm, store, { components: 3 });
  await train(sonorant.trainFullGmm, store, { start: ubm });
  const { store: statistics } = await sonorant.buildStatistics(store, at('statistics'), { ubm, ...work });
  await train(sonorant.trainIsv, statistics, { ubm, rank: 2 });
  await train(sonorant.trainJfa, statistics, { ubm, speakerRank: 2, channelRank: 2 });
  const model = await train(sonorant.trainIvector, statistics, { ubm, rank: 4 });
  const { store: embeddings } = await sonorant.buildEmbeddings(statistics, at('embeddings'), {
    model,
    ...work,
  });
  const transform = await sonorant.fitTransform(embeddings, { steps: ['lda', 'length'] });
  keep('transform.safetensors', transform);
  await train(sonorant.trainPlda, embeddings, { transform });
  await train(sonorant.trainSubspacePlda, embeddings, { speakerRank: 2, channelRank: 1 });
  Object.assign(made, { features: store, statistics, embeddings });

  // Large enough to be stored in 8 bits, with values that those hold exactly.
  const data = Float64Array.from({ length: 50_000 }, (_, i) => ((i % 255) - 127) / 4);
  const wide = { kind: 'kmeans', centres: { rows: 10, cols: 5000, data } };
  keep('compact.safetensors', wide, (path) => sonorant.saveModel(path, wide, { compact: true }));
}

async function makeTrainingData() {
  const items = sonorant.storeItems(made.features);
  made['word-pairs'] = await sonorant.alignWordPairs(items, at('word-pairs'), { count: 2, ...work });
  keep('scaler.json', await sonorant.fitScaler(items, work), sonorant.saveScaler);
  const run = sonorant.iterateBatches(batchesOf(made.features), work);
  for await (const { index } of run) if (index === 4) break;
  keep('batch-state.json', run.state(), saveJson);

  const division = { ratios: [0.5, 0.25, 0.25], group: 'speaker' };
  await sonorant.splitCorpus(few, at('splits'), { ...division, ...work });
  made['splits/train.csv'] = sonorant.selectUtterances(few, sonorant.splitRows(few.table, division).train);
  made['splits/labels.json'] = sonorant.fitLabelVocabulary(sonorant.columnTexts(few.table, 'label'));

  const characters = sonorant.fitCharacterVocabulary(['One, two', 'Zoë'], { lowercase: true });
  keep('characters.json', characters, sonorant.saveCharacterVocabulary);
  const small = { sampleRate: 8000, windowSeconds: 0.008, fftSize: 64, bands: 6 };
  const settings = sonorant.featureSettings('tacotron', small);
  const { store } = await sonorant.extractFeatures(few, at('scratch', 'spectra'), { settings, ...work });
  const setup = await sonorant.fitTtsSetup(sonorant.ttsItems(store), { settings, ...work });
  keep('tts-setup.json', setup, sonorant.saveTtsSetup);
}

async function makeRecognisers() {
  const sizes = { components: 2, ...work };
  const run = await sonorant.runExperiment(corpus, { out: at('scratch', 'run'), rank: 3, ...sizes });
  const fusion = keep('recogniser-fusion.safetensors', run.recogniser);
  copyFileSync(run.files.metrics, at('metrics.json'));
  copyFileSync(run.files.split.test, at('test.csv'));
  keep('scores.txt', run.trials, sonorant.writeScores);
  for (const name of RECOGNISERS.slice(1)) {
    const choice = name === 'llr' ? { model: 'gmm', scoring: 'llr' } : { model: name };
    const options = { ...choice, ...sizes, augment: false, cache: at('scratch', name) };
    keep(`recogniser-${name}.safetensors`, (await sonorant.trainRecogniser(few, options)).recogniser);
  }
  const enrolled = [];
  for (const [name, path] of Object.entries({ Zoë: enrollment, other: stranger }))
    enrolled.push(sonorant.enroll(fusion, name, [await sonorant.readAudio(path)]));
  keep('speakers.safetensors', enrolled, sonorant.saveSpeakers);

  const recogniser = await sonorant.openRecogniser(at('recogniser-fusion.safetensors'), { threads: 0 });
  const gallery = await sonorant.openGallery(at('gallery.safetensors'), recogniser);
  await gallery.put([enrolled[0], { ...enrolled[1], name: 'before' }]);
  await gallery.rename('before', 'other');
  await Promise.all([gallery.close(), recogniser.close()]);
  made['gallery.safetensors'] = enrolled;
}

async function makeNeural() {
  const network = await sonorant.openRecogniser(tinyNetwork(), { threads: 0 });
  const options = { cache: at('scratch', 'neural'), ...work };
  const { recogniser } = await sonorant.calibrateRecogniser(network.model, corpus, options);
  keep('recogniser-neural.safetensors', recogniser);
  const gallery = await sonorant.openGallery(at('neural-gallery.safetensors'), network);
  const enrolled = [await network.enroll('Zoë', [enrollment]), await network.enroll('other', [stranger])];
  await gallery.put(enrolled);
  await Promise.all([gallery.close(), network.close()]);
  made['neural-gallery.safetensors'] = enrolled;
  keep('speaker.bin', enrolled[0], (path, speaker) => writeFileSync(path, sonorant.encodeSpeaker(speaker)));
  keep(
    'turns.json',
    [{ recording: 'call', speaker: 'Zoë', start: 0.5, end: 1.25, channel: 1 }],
    sonorant.writeTurns,
  );
}

await makeStoresAndModels();
await makeNeural();
await makeTrainingData();
await makeRecognisers();

const answers = {};
for (const [name, { use }] of Object.entries(await usesIn(folder))) answers[name] = await use(made[name]);
saveJson(at('answers.json'), answers);
for (const name of readdirSync(folder, { recursive: true })) {
  if (name === 'scratch' || basename(name).startsWith('.sonorant-'))
    rmSync(at(name), { recursive: true, force: true });
}
