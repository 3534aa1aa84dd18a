import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { writeTurns } from '../../src/corpus/turns/turns.js';
import { bestAssignment } from '../../src/evaluation/diarisation/best-assignment.js';
import { evaluateTurns } from '../../src/evaluation/diarisation/evaluate-turns.js';
import { plotTurns } from '../../src/plots/plot-turns.js';
import { sonorant, sonorantJson } from '../support/cli.js';
import { describeWith, python, runPeer, shared } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

const turn = (speaker, start, end, recording = 'a') => ({ recording, speaker, start, end });
const reference = [turn('A', 0, 10), turn('B', 8, 14)];
const found = [turn('x', 1, 9), turn('y', 9, 12), turn('z', 12, 15)];

describe('diarisation error', () => {
  it('has the three parts and the Jaccard error of a case worked out on paper', () => {
    const result = evaluateTurns(reference, found);
    expect(result.seconds).toEqual({ speech: 16, missed: 3, falseAlarm: 1, confusion: 2 });
    expect(result.der).toBe(6 / 16);
    expect(result.jer).toBeCloseTo((0.2 + 0.5) / 2, 12);
  });

  it('leaves out collars, overlap, and what a UEM does not list', () => {
    const secondsWith = (options) => Object.values(evaluateTurns(reference, found, options).seconds);
    expect(secondsWith({ collar: 0.5 })).toEqual([12, 1.5, 0.5, 1.5]);
    expect(secondsWith({ skipOverlap: true })).toEqual([12, 1, 1, 2]);
    expect(secondsWith({ uem: [{ recording: 'a', start: 0, end: 5 }] })).toEqual([5, 1, 0, 0]);
  });

  it('counts a recording that the hypothesis lacks as missed, and says what it leaves out', () => {
    const messages = [];
    const onEvent = ({ message }) => messages.push(message);
    const result = evaluateTurns([...reference, turn('A', 0, 4, 'b')], [...reference, turn('x', 0, 1, 'c')], {
      onEvent,
    });
    expect(result.der).toBe(0.2);
    expect(messages).toEqual([expect.stringMatching(/Left out.*"c"/), expect.stringMatching(/missed: "b"/)]);
    expect(() => evaluateTurns(reference, [turn('x', 0, 1, 'c'), turn('x', 0, 1, 'd')])).toThrow(
      /No recording is in both/,
    );
  });

  it('pairs speakers as well as trying every way does', () => {
    const best = ([row, ...rest], used = []) =>
      row
        ? Math.max(
            best(rest, used),
            ...row.map((gain, j) => (used.includes(j) ? 0 : gain + best(rest, [...used, j]))),
          )
        : 0;
    const tables = fc
      .integer({ min: 1, max: 5 })
      .chain((cols) =>
        fc.array(fc.array(fc.nat(9), { minLength: cols, maxLength: cols }), { minLength: 1, maxLength: 5 }),
      );
    fc.assert(
      fc.property(tables, (rows) => {
        const columns = [
          ...bestAssignment({
            rows: rows.length,
            cols: rows[0].length,
            data: Float64Array.from(rows.flat()),
          }),
        ];
        expect(new Set(columns.filter((j) => j >= 0)).size).toBe(Math.min(rows.length, rows[0].length));
        expect(columns.reduce((sum, j, i) => sum + (rows[i][j] ?? 0), 0)).toBe(best(rows));
      }),
    );
  });
});

describe('the timeline', () => {
  it('puts each found speaker under their match, with names as text', () => {
    const svg = plotTurns([...found, turn('<b>', 20, 21)], { reference });
    const names = [...svg.matchAll(/<text x="-8"[^>]*>(.*?)</g)].map(([, name]) => name);
    expect(names).toEqual(['A', 'x', 'B', 'y', 'z', '&lt;b&gt;']);
    expect(svg).toContain('43.8% diarisation error');
    expect(() => plotTurns([...found, turn('x', 0, 1, 'b')])).toThrow(
      /Choose one with `recording`: "a", "b"/,
    );
  });
});

describeWith(['shared'], 'published diarisation errors', () => {
  const at = (name) => shared('data/formats/rttm', name);
  it.each([
    [26.39, 'hyp.rttm', 'ref.rttm', []],
    [7.06, 'ES2005a.sys.rttm', 'ES2005a.ref.rttm', ['--collar', '0.25', '--skip-overlap']],
  ])('gives %d%%', (percent, hypothesis, truth, flags) => {
    expect(100 * sonorantJson(['eval', at(hypothesis), '--reference', at(truth), ...flags]).der).toBeCloseTo(
      percent,
      2,
    );
  });

  it('asks for the reference', () => {
    expect(sonorant(['eval', at('hyp.rttm')]).stderr).toMatch(/Name the true turns with --reference/);
  });
});

const PYANNOTE = `
import json, sys, warnings
from pyannote.core import Annotation
from pyannote.database.util import load_rttm, load_uem
from pyannote.metrics.diarization import DiarizationErrorRate, JaccardErrorRate
warnings.simplefilter("ignore")
truth, found, uem = load_rttm(sys.argv[1]), load_rttm(sys.argv[2]), load_uem(sys.argv[3])
results = []
for collar, skip, regions in json.loads(sys.argv[4]):
    # Its collar is the whole width.
    metrics = [kind(collar=2 * collar, skip_overlap=skip) for kind in (DiarizationErrorRate, JaccardErrorRate)]
    rows = []
    for name in sorted(truth):
        der, jer = (m(truth[name], found[name], uem=uem[name] if regions else None, detailed=True) for m in metrics)
        rows.append([der[k] for k in ("total", "missed detection", "false alarm", "confusion")] + [jer["jaccard error rate"]])
    results.append([rows, [abs(m) for m in metrics]])
print(json.dumps(results))`;

describeWith(['shared', 'peers'], 'diarisation error on random turns', () => {
  const names = Array.from({ length: 12 }, (_, i) => `r${10 + i}`);
  function randomTurns(seed) {
    const draws = fc.sample(fc.noBias(fc.integer({ min: 1, max: 9000 })), { seed, numRuns: 5000 });
    return names.flatMap((name) =>
      Array.from({ length: 1 + (draws.pop() % 6) }, (_, speaker) => {
        let clock = 0;
        const next = (scale) => (clock += scale * draws.pop()) / 1000;
        return Array.from({ length: 8 }, () => turn(`s${speaker}`, next(3), next(1), name));
      }).flat(),
    );
  }
  const [truth, guess] = [randomTurns(1), randomTurns(2)];
  const uem = names.flatMap((recording, i) => [
    { recording, start: i, end: 70.5 },
    { recording, start: 90, end: 150 + i },
  ]);
  function written() {
    const paths = ['true.rttm', 'found.rttm', 'all.uem'].map((name) => join(scratchFolder(), name));
    [truth, guess].forEach((turns, i) => writeTurns(paths[i], turns));
    writeFileSync(
      paths[2],
      uem.map(({ recording, start, end }) => `${recording} 1 ${start} ${end}\n`).join(''),
    );
    return paths;
  }

  it('equals pyannote.metrics', () => {
    const cases = [
      [0, false, false],
      [0.25, false, false],
      [0, true, true],
      [0.25, true, false],
      [0.1, false, true],
    ];
    const expected = JSON.parse(python(PYANNOTE, ...written(), JSON.stringify(cases)));
    const near = (values) => values.map((value) => expect.closeTo(value, 5));
    cases.forEach(([collar, skipOverlap, hasRegions], i) => {
      const { recordings, der, jer } = evaluateTurns(truth, guess, {
        collar,
        skipOverlap,
        uem: hasRegions ? uem : undefined,
      });
      expect(recordings.map((each) => [...Object.values(each.seconds), each.jer])).toEqual(
        expected[i][0].map(near),
      );
      expect([der, jer]).toEqual(near(expected[i][1]));
    });
  });

  it('equals a count of milliseconds', () => {
    const [truePath, foundPath] = written();
    const expected = JSON.parse(runPeer('python', [shared('tools/der.py'), truePath, foundPath]));
    const result = sonorantJson(['eval', foundPath, '--reference', truePath, '--collar', '0.25']);
    for (const part of ['der', 'missed', 'falseAlarm', 'confusion'])
      expect(100 * result[part]).toBeCloseTo(expected[part], 2);
    expect(result.rightSpeakerCount).toBe(expected.rightSpeakerCount);
  });
});
