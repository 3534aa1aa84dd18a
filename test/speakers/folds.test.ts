import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { tableFromColumns, textsOf } from '../../src/core/text/table.js';
import { holdOut } from '../../src/experiment/hold-out.js';
import {
  canFoldSpeakers,
  foldTrials,
  speakerFolds,
  utteranceFolds,
} from '../../src/speakers/training/folds.js';
import { supportedSizes } from '../../src/speakers/training/sizes.js';

const counts = fc
  .array(fc.integer({ min: 1, max: 9 }), { minLength: 2, maxLength: 50, size: 'max' })
  .filter((sizes) => sizes.filter((size) => size > 2).length >= 2);

function rowsFor(sizes) {
  let next = 0;
  return sizes.map((size) => Uint32Array.from({ length: size }, () => next++));
}
const flat = (lists) => lists.flatMap((rows) => [...rows]);

describe('calibration folds', () => {
  it('never test on what they trained or enrolled on, and label every trial by its speakers', () => {
    fc.assert(
      fc.property(counts, (sizes) => {
        const speakers = rowsFor(sizes);
        const speakerOf = speakers.flatMap((rows, s) => [...rows].map(() => s));
        const bySpeaker = canFoldSpeakers(speakers);
        for (const fold of bySpeaker ? speakerFolds(speakers, 1) : utteranceFolds(speakers)) {
          const { enrollments, tests, pairs, isTarget } = foldTrials(fold, 2);
          const unit = (row) => (bySpeaker ? speakerOf[row] : row);
          const trained = new Set(flat(fold.train).map(unit));
          expect([...tests].filter((row) => trained.has(unit(row)))).toEqual([]);
          const trials = Array.from(isTarget, (_, t) => [
            enrollments[pairs.speakerIndex[t]],
            tests[pairs.utteranceIndex[t] >> 1],
          ]);
          expect(trials.filter(([rows, test]) => rows.includes(test))).toEqual([]);
          expect([...isTarget]).toEqual(
            trials.map(([rows, test]) => Number(speakerOf[rows[0]] === speakerOf[test])),
          );
          expect(new Set(isTarget).size).toBe(2);
        }
      }),
    );
  });
});

describe('folds of recordings', () => {
  it.each([[[2, 2]], [[2, 2, 2]], [[2, 1, 1, 2]], [[3, 2]]])(
    'leave a speaker two to train on, from %j',
    (sizes) => {
      const most = utteranceFolds(rowsFor(sizes)).map(({ train }) =>
        Math.max(...train.map((rows) => rows.length)),
      );
      expect(most.length).toBeGreaterThan(0);
      expect(Math.min(...most)).toBeGreaterThanOrEqual(2);
    },
  );
});

describe('holdOut', () => {
  it('holds out whole speakers from ten on, and utterances with a warning below that', () => {
    fc.assert(
      fc.property(counts, fc.nat(), (sizes, seed) => {
        const speaker = sizes.flatMap((size, s) => Array(size).fill(`s${s}`));
        const table = tableFromColumns({ id: speaker.map((_, row) => `u${row}`), speaker });
        const events = [];
        const parts = holdOut({ source: 'corpus', kind: 'csv', root: '', table }, seed, {
          onEvent: (event) => events.push(event.type),
        });
        const column = (part, index) => textsOf(parts[part].table.columns[index]);
        const shared = (a, b, index) => column(a, index).filter((text) => column(b, index).includes(text));
        const bySpeaker = sizes.filter((size) => size > 1).length >= 10;
        expect([...shared('test', 'train', bySpeaker ? 1 : 0), ...shared('test', 'enroll', 0)]).toEqual([]);
        expect(shared('test', 'enroll', 1)).toEqual(column('test', 1));
        expect(new Set(['train', 'enroll', 'test'].flatMap((part) => column(part, 0))).size).toBe(
          speaker.length,
        );
        expect(events.includes('warning')).toBe(!bySpeaker);
      }),
    );
  });

  it.each([
    [3, []],
    [1, ['4 test speakers have only one chapter, so their figures are optimistic for another day.']],
  ])('enrolls from one chapter and tests on the others, of %i', (chapters, warnings) => {
    const rows = Array.from({ length: 12 * 12 }, (_, row) => row);
    const speaker = rows.map((row) => `s${row % 12}`);
    const chapter = rows.map((row) => `${speaker[row]}-${Math.floor(row / 12) % chapters}`);
    const table = tableFromColumns({ id: rows.map(String), speaker, chapter });
    const events = [];
    const { enroll, test } = holdOut({ source: 'corpus', kind: 'csv', root: '', table }, 0, {
      onEvent: (event) => event.type === 'warning' && events.push(event.message),
    });
    const [enrolled, tested] = [enroll, test].map((part) => textsOf(part.table.columns[2]));
    expect([enrolled.length, new Set(enrolled).size]).toEqual([12, 4]);
    expect(tested.filter((name) => !enrolled.includes(name))).toHaveLength(4 * (12 - 12 / chapters));
    expect(tested).toHaveLength(chapters === 1 ? 36 : 32);
    expect(events).toEqual(warnings);
  });
});

describe('supportedSizes', () => {
  it('grows with the data, between usable limits', () => {
    expect(supportedSizes({ speakers: 2, utterances: 4, frames: 300 }, false)).toEqual({
      components: 4,
      rank: 2,
      channelRank: 1,
    });
    expect(supportedSizes({ speakers: 6000, utterances: 1e6, frames: 8e8 }, false)).toEqual({
      components: 512,
      rank: 400,
      channelRank: 100,
    });
  });
});
