import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { keyedRandom } from '../../src/core/random.js';
import { columnTexts } from '../../src/core/text/table.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { clusterSpeakers } from '../../src/speakers/clustering/cluster-speakers.js';
import { findVoiceLeaks } from '../../src/speakers/clustering/find-voice-leaks.js';
import { checkGroupCount, findVoices } from '../../src/speakers/clustering/find-voices.js';
import { labelsAfter, mergeTree } from '../../src/speakers/clustering/merge-tree.js';
import { numbered, unitVectors } from '../../src/speakers/clustering/voice-vectors.js';
import { writeStore } from '../../src/store/write-store.js';
import { sonorant, sonorantJson } from '../support/cli.js';
import { describeWith, shared } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

const DIMENSIONS = 192;
const people = (count, each, first = 0) =>
  Array.from({ length: count * each }, (_, i) => first + (i % count));

/** A store in which two people's clips have a cosine near `across`, and one person's near `within`. */
function planted(voices, { across = 0.1, within = 0.6, columns = () => ({}), isForeign = false } = {}) {
  const items = voices.map((voice, i) => {
    const [room, person, clip] = [
      keyedRandom(0, 'room'),
      keyedRandom(0, 'person', voice),
      keyedRandom(voice, 'clip', i),
    ];
    const data = Float32Array.from(
      { length: DIMENSIONS },
      () =>
        across ** 0.5 * room.normal() +
        (within - across) ** 0.5 * person.normal() +
        (1 - within) ** 0.5 * clip.normal(),
    );
    return {
      id: `u${i}`,
      arrays: { features: { rows: 1, cols: DIMENSIONS, data } },
      columns: columns(voice, i),
    };
  });
  const provenance = isForeign
    ? {}
    : { kind: 'embeddings', embeddings: { network: 'planted', speechOnly: false } };
  return writeStore(join(scratchFolder(), 'store'), items, { provenance });
}
const found = async (store, options) => [...numbered((await clusterSpeakers(store, options)).speakers)];

describe('clustering by voice', () => {
  it.each([
    ['loose voices', people(12, 6), { across: 0, within: 0.42 }],
    ['people who are closer than those loose voices', people(12, 6), { across: 0.48, within: 0.85 }],
    ['one person', people(1, 20), {}],
    ['one utterance', [0], {}],
    ['one utterance each', people(30, 1), { across: 0.3 }],
    ['foreign vectors with a large offset', people(8, 6), { across: 0.9, within: 0.96, isForeign: true }],
  ])('recovers %s', async (_, voices, model) => {
    expect(await found(await planted(voices, model))).toEqual(voices);
  });

  it("takes a count, and keeps a recording's speakers whole", async () => {
    const columns = (voice, i) => ({
      recording: i < 6 ? 'a' : 'b',
      local_speaker: `s${i === 11 ? 0 : voice}`,
    });
    const store = await planted(people(3, 4), { columns });
    expect(await found(store)).toEqual(people(3, 4).with(11, 0));
    expect(await found(store, { group: [] })).toEqual(people(3, 4));
    expect((await clusterSpeakers(store, { count: 2 })).count).toBe(2);
  });

  it('meets a count by placing stray utterances, not by joining alike people', async () => {
    const voices = people(4, 10);
    const [alike, strays] = await Promise.all([
      planted(voices, { across: 0.35, within: 0.8 }),
      planted([7, 8], { across: 0.01 }),
    ]);
    const { units } = unitVectors([alike, strays], {});
    const labelsFor = async (options) => [
      ...(await findVoices(units, Int32Array.from(Array(42).keys()), options)).labels,
    ];
    expect(await labelsFor({})).toEqual([...voices, 4, 5]);
    const labels = await labelsFor({ count: 4 });
    expect([labels.slice(0, 40), Math.max(...labels)]).toEqual([voices, 3]);
  });

  it('finds the same people by near neighbours, as it does in a large corpus', async () => {
    const voices = [...people(40, 5), ...people(1, 100, 40)];
    const { units } = unitVectors([await planted(voices)], {});
    const merges = await mergeTree({ means: units, sizes: new Float64Array(300).fill(1) }, {}, 60);
    expect(merges).toHaveLength(299);
    expect([
      ...labelsAfter(
        merges.filter(({ cosine }) => cosine > 0.35),
        300,
      ),
    ]).toEqual(voices);
    expect(() => checkGroupCount(200_001)).toThrow(/limit is 200,000/);
  });
});

describe('leaks by voice', () => {
  it('finds one person under two names, a misfiled clip and a stranger, and nothing else', async () => {
    const names = { 0: 'p1', 30: 'p2' };
    const train = await planted([...people(6, 5), 99], {
      columns: (voice, i) => ({ speaker: names[i] ?? `p${voice}` }),
    });
    const test = await planted(people(4, 5, 5), { columns: (voice) => ({ speaker: `q${voice}` }) });
    const { check, misfiled } = await findVoiceLeaks([train, test]);
    expect(check.leaks.map(({ value }) => value)).toEqual(['p5 = q5']);
    expect(misfiled).toMatchObject([
      { id: 'u0', speaker: 'p1', soundsLike: 'p0' },
      { id: 'u30', soundsLike: undefined },
    ]);
    const { status, stdout } = sonorant(['leaks', train.path, test.path, '--voices', '--no-audio']);
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/p5 = q5[^]*"u0": filed under p1, and sounds like p0/),
    ]);
  });
});

describeWith(['shared'], 'clustering real voices', () => {
  it('labels a manifest, keeps its old names, and leaves no cache', async () => {
    const root = shared('data/librispeech');
    const [manifest, out] = ['in.csv', 'out.csv'].map((name) => join(scratchFolder(), name));
    writeFileSync(
      manifest,
      readFileSync(join(root, 'enroll.csv'), 'utf8').split('\n').slice(0, 10).join('\n'),
    );
    const flags = ['--root', root, '--encoder', shared('models/campplus.onnx'), '--threads', '1'];
    expect(sonorantJson(['cluster', manifest, ...flags, '--out', out])).toMatchObject({
      utterances: 9,
      speakers: 3,
    });
    const { table } = await readCorpus(out);
    expect(numbered(columnTexts(table, 'speaker'))).toEqual(numbered(columnTexts(table, 'original_speaker')));
    expect(existsSync(`${out}.sonorant-cache`)).toBe(false);
  });
});
