// Speakers files of earlier versions, as galleries.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import * as s from '../../../src/node/index.js';
import { sonorant, sonorantJson } from '../../support/cli.js';
import { describeWith, shared } from '../../support/needs.js';
import { crowd, namesIn, newPath, open, tracesOf } from './people.js';

const versionOf = (path) => /"version":"(\d)"/.exec(readFileSync(path, 'latin1'))[1];

it('leaves nothing of the person whose removal migrates a file', async () => {
  const [path, people] = [newPath(), crowd(4)];
  s.saveSpeakers(path, people);
  expect(versionOf(path)).toBe('2');
  await (await open(path)).remove('v1');
  expect(versionOf(path)).toBe('3');
  expect(s.loadSpeakers(path)).toEqual(people.toSpliced(1, 1));
  expect(tracesOf(people[1], path)).toEqual([]);
  expect(readdirSync(dirname(path))).toEqual(['speakers.safetensors']);
});

it('lists, renames and removes on the command line, with no model', () => {
  const path = newPath();
  s.saveSpeakers(path, crowd(3));
  const options = { cwd: dirname(path) };
  sonorantJson(['enroll', '--rename', 'v0', '--to', 'Zoë'], options);
  expect(sonorant(['enroll', '--rename', 'v1', '--to', 'Zoe\u0308'], options).stderr).toMatch(
    /enrolled already/,
  );
  expect(sonorantJson(['enroll', '--remove', 'v1'], options).speakers).toBe(2);
  expect(sonorantJson(['info', path]).speakers).toEqual(
    ['Zoë', 'v2'].map((name) => ({ name, recordings: 1, speechSeconds: 4 })),
  );
  expect(namesIn(path)).toEqual(['Zoë', 'v2']);
});

describeWith(['shared'], "the first release's", () => {
  it.each([
    ['starter-speakers', undefined, 5.71],
    ['jfa-speakers', 'jfa.safetensors', 2.52],
    ['ivector-speakers', 'ivector.safetensors', 2.328],
  ])('%s are left alone until a change, and then migrate whole', async (name, model, score) => {
    const [path, bytes] = [newPath(), readFileSync(shared('release-1', `${name}.safetensors`))];
    writeFileSync(path, bytes);
    const recogniser = await s.openRecogniser(model ? shared('release-1', model) : 'starter', { threads: 0 });
    const gallery = await s.openGallery(path, recogniser);
    const test = shared('data', 'an4', 'audio', 'ffmm', 'cen1-ffmm-b.flac');
    const before = await gallery.verify('ann', test);
    expect(Math.abs(before.score - score)).toBeLessThan(0.01);
    expect(bytes.equals(readFileSync(path))).toBe(true);

    await gallery.rename('ann', 'ann');
    expect(versionOf(path)).toBe('3');
    expect(s.loadSpeakers(path)).toEqual(s.loadSpeakers(bytes));
    expect(await gallery.verify('ann', test)).toEqual(before);
    await gallery.close();
    await recogniser.close();

    s.saveSpeakers(path, s.loadSpeakers(path));
    expect(versionOf(path)).toBe('1');
  });
});
