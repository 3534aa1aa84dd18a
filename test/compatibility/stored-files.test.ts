// The first release stored these files from real speech. The expected values are those of their README.
import { expect, test } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { sonorantJson } from '../support/cli.js';
import { describeWith, shared } from '../support/needs.js';

const stored = (name: string) => shared('release-1', name);
const RECORDINGS = ['ffmm/cen1-ffmm-b.flac', 'mbmg/cen1-mbmg-b.flac'].map((path) =>
  shared('data', 'an4', 'audio', path),
);

describeWith(['shared'], "the first release's", () => {
  test.each([
    ['starter-speakers', undefined, [5.71, -6.312]],
    ['jfa-speakers', 'jfa.safetensors', [2.52, -6.735]],
    ['ivector-speakers', 'ivector.safetensors', [2.328, -4.391]],
  ])('%s give their scores, and take another recording', async (name, model, scores) => {
    const file = stored(`${name}.safetensors`);
    const recogniser = model ? sonorant.loadRecogniser(stored(model)) : sonorant.loadStarterRecogniser();
    const [ann] = sonorant.loadSpeakers(file);
    const [own, other] = await Promise.all(RECORDINGS.map((path) => sonorant.readAudio(path)));
    const scoreOf = (speaker, audio) => sonorant.verify(recogniser, speaker, audio).score;
    expect(Math.abs(scoreOf(ann, own) - scores[0])).toBeLessThan(0.01);
    expect(Math.abs(scoreOf(ann, other) - scores[1])).toBeLessThan(0.01);

    // Adding a recording needs the statistics of the earlier ones, which scoring alone does not read.
    const extended = sonorant.enroll(recogniser, ann, [own]);
    expect(extended.recordings).toHaveLength(ann.recordings.length + 1);
    expect(scoreOf(extended, own)).toBeGreaterThan(scores[0]);

    const flags = ['--speaker', 'ann', '--speakers', file, ...(model ? ['--model', stored(model)] : [])];
    const { score, accepted } = sonorantJson(['verify', RECORDINGS[0], ...flags]);
    expect(Math.abs(score - scores[0])).toBeLessThan(0.01);
    if (!model) expect(accepted).toBe(true);
  });

  test('store has every frame, and matches its checksums', async () => {
    const store = sonorant.openStore(stored('store'));
    const items = Array.from({ length: store.length }, (_, item) => store.readFrames(item));
    expect(items).toHaveLength(13);
    expect(items.reduce((total, { rows }) => total + rows, 0)).toBe(4214);
    const sum = items.flatMap(({ data }) => [...data]).reduce((total, value) => total + value);
    expect(sum).toBeCloseTo(-185_697.17, 1);
    expect(sonorant.storeFeatureSettings(store)).toEqual(sonorant.featureSettings('kaldi-mfcc'));
    expect(await sonorant.checkStore(stored('store'))).toMatchObject({ ok: true });
  });
});
