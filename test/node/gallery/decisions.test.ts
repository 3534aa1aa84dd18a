// A gallery answers as the functions on lists do.
import { beforeAll, describe, expect, it } from 'vitest';
import { galleryStore } from '../../../src/node/gallery/gallery-store.js';
import { openHeardGallery } from '../../../src/node/gallery/heard-gallery.js';
import * as s from '../../../src/node/index.js';
import { referencePositions } from '../../../src/speakers/decisions/judge.js';
import { judgeAmong } from '../../../src/speakers/decisions/references.js';
import { identifyHeard, verifyHeard } from '../../../src/speakers/recogniser/decide.js';
import { enrollHeard } from '../../../src/speakers/recogniser/enroll.js';
import { cosine, say } from '../../speakers/voices.js';
import { model, newPath } from './people.js';
import { heard } from './planted.js';

/** Every seventh is known by telephone alone. */
const person = (voice) => enrollHeard(model, `v${voice}`, [heard(voice, 0, voice % 7 === 0)], {});
const people = Array.from({ length: 600 }, (_, voice) => person(voice));

describe.each([
  ['in a thread', false],
  ['inline', true],
])('600 speakers, %s', (_, inline) => {
  let gallery, list;
  beforeAll(async () => {
    const path = newPath();
    // Some have no stored telephone-band rows.
    s.saveSpeakers(
      path,
      people.map((one, i) => (i % 5 ? one : { ...one, narrowEnrolled: undefined })),
    );
    gallery = await openHeardGallery(path, model, { inline });
    await gallery.remove('v3');
    await gallery.enrollHeard('v300', [heard(300, 5)]);
    list = people.with(300, enrollHeard(model, people[300], [heard(300, 5)], {})).toSpliced(3, 1);
    return () => gallery.close();
  });

  it('ranks by the cosine in the right band', async () => {
    for (const [voice, isTelephone, band] of [
      [401, false, 'full'],
      [401, true, 'narrow'],
      [400, true, 'narrow'],
      [406, false, 'narrow'],
    ]) {
      const test = heard(voice, 1, isTelephone);
      const [own, tested] = [heard(voice, 0), test].map(({ embeddings }) =>
        embeddings[band].data.subarray(0, 32),
      );
      const { ranking } = await gallery.identifyHeard(test);
      expect(ranking).toHaveLength(5);
      expect(ranking[0]).toEqual({ speaker: `v${voice}`, score: expect.closeTo(cosine(own, tested), 6) });
    }
  });

  it('gives the scores, thresholds and warnings of a list', async () => {
    const background = [person(900), person(901), list[10]];
    const tests = [heard(300, 1), heard(14, 1), heard(555, 1, true), heard(999, 1), heard(599, 0)];
    for (const [round, others] of [undefined, background, background, []].entries()) {
      for (const test of round === 0 ? tests : tests.slice(round - 1, round)) {
        const expected = identifyHeard(model, list, test, { others });
        const top = 9;
        expect(await gallery.identifyHeard(test, { others, top })).toEqual({
          ...expected,
          ranking: expected.ranking.slice(0, top),
        });
        const everyone = [...list.filter((one) => !others?.includes(one)), ...(others ?? [])];
        expect(await gallery.verifyHeard('v300', test, { others })).toEqual(
          verifyHeard(model, list[299], test, { others: everyone }),
        );
      }
    }
  });

  it('warns of a new name with a known voice, and not of one that is enrolled again', async () => {
    expect((await gallery.enrollHeard('v41', [heard(41, 2)], { replace: true })).warningCodes).toEqual([]);
    const takes = [heard(590, 2), heard(590, 3, true)];
    const { warnings } = await gallery.enrollHeard('twin', takes);
    expect(warnings).toEqual([expect.stringContaining('"twin" sounds like "v590"')]);
  });
});

it('refuses a number or nothing as a name, in words, from its thread too', async () => {
  const recogniser = await s.openRecogniser(s.loadStarterRecogniser(), { threads: 0 });
  const gallery = await s.openGallery(newPath(), recogniser);
  const audio = say(0, 0);
  for (const method of ['enroll', 'verify', 'get', 'remove'])
    await expect(
      gallery[method](42, ...({ enroll: [[audio]], verify: [audio] }[method] ?? [])),
    ).rejects.toThrow(`${method}: \`name\` is the number 42. Give a string.`);
  await expect(gallery.listen({ speaker: null, sampleRate: 8000 })).rejects.toThrow(/speaker` is null/);
  const ann = await recogniser.enroll('ann', [audio]);
  await expect(gallery.put([{ ...ann, name: ' ' }])).rejects.toThrow(/name is empty/);
  expect(await gallery.count()).toBe(0);
  await gallery.close();
  await recogniser.close();
});

it('keeps its judge while the gallery grows', () => {
  const moves = Array.from({ length: 10_000 }, (_, i) => 100_000 + i).filter(
    (count) => referencePositions(count)[47] !== referencePositions(count + 1)[47],
  );
  expect(moves.length).toBeLessThan(6);
  expect(referencePositions(63).at(-1)).toBe(61);
  expect(judgeAmong(model, people.slice(0, 598))).toBe(judgeAmong(model, people.slice(0, 599)));
  expect(judgeAmong(model, people.slice(0, 598))).not.toBe(judgeAmong(model, people.slice(1, 599)));
});

it('joins an enrollment to whatever another writer has made of the speaker since', () => {
  const path = newPath();
  const [ours, theirs] = [0, 1].map(() => galleryStore(path, model));
  const recordingsOf = (...takes) =>
    enrollHeard(
      model,
      'v1',
      takes.map((take) => heard(1, take)),
      {},
    );
  ours.put([people[1]]);
  const draft = ours.draft('v1', [heard(1, 1)], {});
  theirs.commit([theirs.draft('v1', [heard(1, 2)], {})]);
  expect(ours.commit([draft])).toEqual([recordingsOf(0, 2, 1)]);
  theirs.removeRecording('v1', people[1].recordings[0].fingerprint);
  expect(ours.get('v1')).toEqual(recordingsOf(2, 1));
  theirs.remove('v1');
  expect(ours.commit([draft])).toEqual([recordingsOf(1)]);
});

it('keeps a speaker as bytes, exactly or in half the room', () => {
  const speaker = enrollHeard(
    model,
    'ann',
    [0, 1, 2, 3].map((take) => heard(1, take)),
    {},
  );
  const [exact, halved] = [s.encodeSpeaker(speaker), s.encodeSpeaker(speaker, { dtype: 'float16' })];
  expect(s.decodeSpeaker(exact.buffer)).toEqual(speaker);
  expect(exact.length).toBeLessThan(s.encodeSpeakers([speaker]).length);
  expect(exact.length - halved.length).toBeCloseTo(4 * 2 * 3 * 32 * 2, -1);
  const [before, after] = [speaker, s.decodeSpeaker(halved)].map((one) =>
    verifyHeard(model, one, heard(1, 9), {}),
  );
  expect(after.score).toBeCloseTo(before.score, 3);
  expect(() => s.decodeSpeaker(s.encodeSpeakers(people.slice(0, 2)))).toThrow(/hold 2 speakers/);
});
