// What a user would do with a file of each stored format. make.js records the answers of the values that it
// saves, and formats.test.ts asks the same of the files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as sonorant from 'sonorant/node';

export const work = { executor: sonorant.inlineExecutor };
export const RECOGNISERS = ['fusion', 'gmm', 'llr', 'isv', 'jfa'];

export const batchesOf = (store) => sonorant.batchItems(sonorant.storeItems(store), { size: 2, seed: 1 });

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const head = (values) => Array.from(values.slice(0, 6));

/** By file name: `open(path)` reads it, and `use(value)` gives plain JSON that depends on its contents. */
export async function usesIn(folder) {
  const audio = await sonorant.readAudio(join(folder, 'speech.wav'));
  const [features, statistics, embeddings] = ['features', 'statistics', 'embeddings'].map((name) =>
    sonorant.openStore(join(folder, name)),
  );
  const frames = features.readFrames(0);
  const sums = sonorant.readStatistics(statistics, [0, 1]);
  const vectors = sonorant.readVectors(embeddings, [0, 1]);

  const store = (use) => ({
    open: sonorant.openStore,
    use: (opened) => [opened.provenance.kind, opened.length, sonorant.recordAt(opened.table, 1), use(opened)],
  });
  const model = (use) => ({ open: sonorant.loadModel, use: (loaded) => [loaded.kind, head(use(loaded))] });
  const linear = model(
    (factors) =>
      sonorant.linearScores(
        sonorant.enrollOffsets(factors, sums).offsets,
        sonorant.testVectors(factors, sums),
      ).data,
  );
  const backend = model((loaded) => sonorant.scoreVectors(loaded, vectors, vectors).data);
  const decide = (recogniser, speaker) => {
    const { score } = sonorant.verify(recogniser, speaker, audio);
    // The stored part of a threshold. A decision adds to it for the trial's own conditions.
    const { threshold } = sonorant.falseAcceptThreshold(recogniser.impostors, 0.01);
    return { name: speaker.name, score, threshold };
  };
  const enrollment = await sonorant.readAudio(join(folder, 'enrolment.wav'));
  const recogniser = {
    open: sonorant.loadRecogniser,
    use: (loaded) => decide(loaded, sonorant.enroll(loaded, 'new', [enrollment])),
  };
  const speakersFile = {
    open: sonorant.loadSpeakers,
    use(speakers) {
      const fusion = sonorant.loadRecogniser(join(folder, 'recogniser-fusion.safetensors'));
      const extended = sonorant.enroll(fusion, speakers[1], [enrollment]);
      return [...speakers, extended].map((speaker) => decide(fusion, speaker));
    },
  };
  async function decideByNetwork(model, speakers) {
    const opened = await sonorant.openRecogniser(model, { threads: 0 });
    const [claimed, ...others] = speakers ?? [await opened.enroll('new', [enrollment])];
    const { score } = await opened.verify(claimed, audio, { others });
    await opened.close();
    return { name: claimed.name, score, margins: opened.model.margins };
  }
  const network = join(folder, 'recogniser-neural.safetensors');

  return {
    features: store((opened) => [opened.rowCount(1), head(opened.read(1, { start: 20 }).data)]),
    statistics: store((opened) => head(sonorant.readStatistics(opened, [1]).first.data)),
    embeddings: store((opened) => head(opened.read(1).data)),
    'word-pairs': {
      open: (path) => sonorant.openWordPairs(path, sonorant.storeItems(features)),
      use(pairs) {
        const { cost, path1, path2 } = sonorant.wordPairAlignment(pairs, 0);
        return [pairs.length, cost, path1.join(' '), path2.join(' ')];
      },
    },
    'kmeans.safetensors': model((kmeans) => sonorant.nearestCentres(kmeans, frames).squaredDistances),
    'compact.safetensors': model(({ centres }) => centres.data.subarray(-6)),
    'gmm.safetensors': model((gmm) => sonorant.gmmLogLikelihoods(gmm, frames)),
    'full-gmm.safetensors': model((gmm) => sonorant.fullGmmLogLikelihoods(gmm, frames)),
    'ivector.safetensors': model((extractor) => sonorant.extractIvectors(extractor, sums).data),
    'isv.safetensors': linear,
    'jfa.safetensors': linear,
    'transform.safetensors': backend,
    'plda.safetensors': backend,
    'subspace-plda.safetensors': backend,
    'ppca.safetensors': model((ppca) => sonorant.applyTransform(sonorant.ppcaTransform(ppca), frames).data),
    ...Object.fromEntries(RECOGNISERS.map((name) => [`recogniser-${name}.safetensors`, recogniser])),
    'speakers.safetensors': speakersFile,
    'gallery.safetensors': speakersFile,
    'recogniser-neural.safetensors': {
      open: sonorant.loadRecogniser,
      use: (loaded) => decideByNetwork(loaded),
    },
    'neural-gallery.safetensors': {
      open: sonorant.loadSpeakers,
      use: (speakers) => decideByNetwork(network, speakers),
    },
    'speaker.bin': {
      open: (path) => sonorant.decodeSpeaker(readFileSync(path)),
      use: (speaker) => decideByNetwork(network, [speaker]),
    },
    'turns.json': { open: sonorant.readTurns, use: (turns) => turns },
    'scores.txt': {
      open: sonorant.readScores,
      use: ({ speakers, scores }) => [speakers, scores.length, head(scores)],
    },
    'splits/train.csv': { open: sonorant.readCorpus, use: ({ table }) => sonorant.columnTexts(table, 'id') },
    'splits/labels.json': {
      open: sonorant.loadLabelVocabulary,
      use: (vocabulary) => head(sonorant.encodeLabels(vocabulary, ['zero', 'one']).data),
    },
    'scaler.json': {
      open: sonorant.loadScaler,
      use: (scaler) => head(sonorant.scaleFrames(frames, scaler).data),
    },
    'characters.json': {
      open: sonorant.loadCharacterVocabulary,
      use: (vocabulary) => head(sonorant.encodeCharacters(vocabulary, 'Zoë one').codes),
    },
    'tts-setup.json': {
      open: sonorant.loadTtsSetup,
      use: ({ characters, speakers, settings, mel, linear }) => [
        head(sonorant.encodeCharacters(characters, 'one').codes),
        speakers.labels,
        head(sonorant.scaleFrames(sonorant.computeFeatures(audio, settings).features, mel).data),
        head(linear.scale),
      ],
    },
    'batch-state.json': {
      open: readJson,
      async use(state) {
        const ids = [];
        for await (const batch of sonorant.iterateBatches(batchesOf(features), { state, ...work }))
          ids.push(batch.ids);
        return ids;
      },
    },
  };
}
