// The terms of trials on the development lists, for galleries of one, three and half of the speakers.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeCsv } from '../../dist/corpus/csv/csv-writer.js';
import * as sonorant from '../../dist/node/index.js';
import { encodeTrials } from '../../dist/speakers/batch/encode-trials.js';
import { closeBranches, storedRows } from '../../dist/speakers/batch/extract-branches.js';
import { enrollmentOf } from '../../dist/speakers/batch/protocol.js';
import { alone, galleryTrials } from '../../dist/speakers/training/fit-margins.js';
import { isTrainedOn, TRAINED_CORPORA } from './development-lists.js';

/** The starter has heard every training speaker, so a model that is made like it from half of them stands in. */
export async function standInForStarter(data, keep, work) {
  const path = join(keep, 'stand-in.safetensors');
  if (existsSync(path)) return sonorant.loadRecogniser(path);
  const rows = [];
  for (const name of TRAINED_CORPORA) {
    const corpus = await sonorant.readCorpus(join(data, name, 'train.csv'));
    const speakers = sonorant.columnTexts(corpus.table, 'speaker');
    speakers.forEach((speaker, row) => {
      const { id, path: audio } = sonorant.utteranceAt(corpus, row);
      if (isTrainedOn(speakers, speaker)) rows.push([`${name}/${id}`, audio, `${name}/${speaker}`]);
    });
  }
  writeCsv(join(keep, 'stand-in.csv'), ['id', 'path', 'speaker'], rows);
  const corpus = await sonorant.readCorpus(join(keep, 'stand-in.csv'));
  const { recogniser } = await sonorant.trainRecogniser(corpus, { ...work, cache: join(keep, 'stand-in') });
  sonorant.saveModel(path, recogniser);
  return recogniser;
}

export async function gatherTrials(recogniser, { folder }, work) {
  const [enroll, test] = await Promise.all(
    ['enroll', 'test'].map((part) => sonorant.readCorpus(join(folder, `${part}.csv`))),
  );
  const enrollment = enrollmentOf(enroll);
  const opened = [];
  const cache = join(folder, recogniser.id);
  const { side, tests } = await encodeTrials(recogniser, enrollment, test, {
    ...work,
    cache,
    opened,
    forDecisions: true,
  });
  const speakers = sonorant.columnTexts(test.table, 'speaker');
  const people = enrollment.speakers.map((name, s) => ({
    enrollment: enrollment.rows[s].filter(side.features.has),
    tests: Uint32Array.from(speakers.keys()).filter((row) => speakers[row] === name && tests.has(row)),
  }));
  const rows = { enrollment: storedRows(recogniser, side.features), tests: storedRows(recogniser, tests) };
  const trialsOf = (count) => {
    const galleries = Array.from({ length: count }, (_, g) =>
      [...people.keys()].filter((s) => s % count === g),
    );
    return galleries.flatMap((members) => galleryTrials(recogniser, rows, people, members));
  };
  const three = trialsOf(Math.ceil(people.length / 3));
  const trials = { one: alone(three), three, half: trialsOf(2) };
  closeBranches(opened);
  return trials;
}
