import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { encodeNpy } from '../../src/core/io/npy.js';
import { TRAINERS } from '../../src/cli/trainers.js';
import { loadModel } from '../../src/models/model-file.js';
import { trainPlda } from '../../src/models/plda/train-plda.js';
import { openModelData, readSpeakerLabels } from '../../src/extraction/vectors/model-data.js';
import { readRanges } from '../../src/extraction/vectors/read-ranges.js';
import { writeStore } from '../../src/store/write-store.js';
import { plantedVectors } from '../models/planted.js';
import { sonorant, sonorantJson } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

const cwd = scratchFolder();
const { vectors, labels } = plantedVectors({ speakers: 10, each: () => 40 });
const write = (name, contents) => writeFileSync(join(cwd, name), contents);
const words = (line) => [...line.split(' '), '--threads', '1'];
const run = (line) => sonorantJson(words(line), { cwd });
const failure = (line) => sonorant(words(line), { cwd }).stderr;
write('x.npy', Buffer.concat(encodeNpy({ shape: [400, 6], data: vectors.data })));
write('labels.txt', `\uFEFF${labels.join('\r\n')}\r\n`);
write(
  'ranges.csv',
  [
    'Start;End;Speaker',
    ...Array.from({ length: 40 }, (_, i) => `${10 * i};${10 * i + 10};${labels[10 * i]}`),
  ].join('\n'),
);

it('trains every model, step by step from a plain matrix', () => {
  const trained = new Set();
  const train = (line, kind = line.split(' ')[0]) => {
    const [name] = line.split(' ');
    trained.add(name);
    const result = run(`train ${line} --out ${name}.model`);
    expect([result.kind, loadModel(join(cwd, `${name}.model`)).kind]).toEqual([kind, kind]);
    expect(existsSync(join(cwd, `${name}.model.checkpoints`))).toBe(false);
    return result;
  };
  expect(train('kmeans x.npy --components 3').converged).toBe(true);
  expect(train('gmm x.npy --components 2 --iterations 3 --tolerance 0').history).toHaveLength(3);
  train('full-gmm x.npy --start gmm.model');
  train('map x.npy --ubm gmm.model --update means,weights', 'gmm');
  train('ppca x.npy --rank 2');
  expect(run('stats x.npy --ubm gmm.model --ranges ranges.csv --second --out stats')).toMatchObject({
    items: 40,
    frames: 400,
  });
  train('ivector stats --ubm gmm.model --rank 5 --update-variances');
  train('isv stats --ubm gmm.model --rank 2');
  expect(
    train('jfa stats --ubm gmm.model --speaker-rank 2 --channel-rank 2 --tolerance 0').history,
  ).toHaveLength(30);
  expect(run('embed stats --model ivector.model --out ivectors')).toMatchObject({ items: 40, dimensions: 5 });
  train('transform ivectors --steps lda,length --dimensions 3 --shrinkage auto');
  train('subspace-plda ivectors --transform transform.model');
  train('plda x.npy --labels labels.txt');
  expect(run('embed x.npy --model ppca.model --out projected')).toMatchObject({ items: 400, dimensions: 2 });
  expect([...trained].sort()).toEqual(Object.keys(TRAINERS).sort());
  expect(failure('train ivector stats --ubm map.model --out other.model')).toMatch(
    /another background model/,
  );
  expect(existsSync(join(cwd, 'other.model.checkpoints'))).toBe(false);
}, 240_000);

it("gives the library's model, and replaces no file of the user's", async () => {
  run('train plda x.npy --labels labels.txt --out same.model');
  expect(loadModel(join(cwd, 'same.model'))).toMatchObject(
    (await trainPlda(vectors, { speakers: labels })).model,
  );
  expect(failure('train ppca x.npy --rank 1 --out ranges.csv')).toMatch(/will not be replaced/);
  expect(readFileSync(join(cwd, 'ranges.csv'), 'utf8')).toMatch(/^Start;/);
}, 60_000);

it('refuses features made with other settings than the UBM was trained on', async () => {
  for (const bands of [1, 2])
    await writeStore(join(cwd, `f${bands}`), [{ id: 'a', arrays: { features: vectors } }], {
      provenance: { settings: { bands } },
    });
  run('train gmm f1 --components 1 --out f1.model');
  expect(failure('stats f2 --ubm f1.model --out s2')).toMatch(/other settings/);
}, 60_000);

it('refuses labels that do not match the rows', () => {
  write('list', `speaker\n${labels.join('\n')}`);
  expect(() => readSpeakerLabels(join(cwd, 'list'), openModelData(join(cwd, 'x.npy')))).toThrow(
    /401 labels for 400 rows/,
  );
});

it.each(['2.000', '1.5', 'n/a'])('names %s as the fault in a file of ranges', (cell) => {
  write('bad.csv', `start,end\n0,1.0e+01\n0,${cell}\n`);
  expect(() => readRanges(join(cwd, 'bad.csv'))).toThrow(`row 3: "${cell}" is not a plain whole number`);
});
