import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { adviceOf } from '../../src/experiment/report/advice.js';
import { tsne } from '../../src/experiment/report/tsne.js';
import { verdictOf } from '../../src/experiment/report/verdict.js';
import { renderReport, writeReport } from '../../src/experiment/report/write-report.js';
import { auditRows } from '../../src/experiment/report-facts.js';
import { auditCorpus, inlineExecutor, readCorpus, writeSyntheticCorpus } from '../../src/node/index.js';
import { describeWith, findProgram } from '../support/needs.js';
import { randomMatrix } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { sampleReport } from './sample-report.js';

const numbered = (count: number) => Array.from({ length: count }, (_, i) => `speaker${i}`);
const HOSTILE = '<script>alert(1)</script><img src=x>"\'&';
const report = sampleReport(numbered(30));
const withFigures = (figures: object) => ({ ...report, evaluation: { ...report.evaluation, ...figures } });

describe('the verdict', () => {
  it.each([
    [0.04, 0.06, 'about 1 comparison in 25 wrong'],
    [0.0003, 0.001, 'about 1 comparison in 3,300 wrong'],
    [0.3, 0.35, 'about 30 comparisons in 100 wrong'],
    [0.47, 0.55, 'little or no better than guessing'],
    [0, 0.01, 'separates every speaker'],
  ])('for an EER of %s and no threshold', (eer, high, words) => {
    const figures = { eer, eerInterval: { low: 0, high, speakers: 30 }, atThreshold: undefined };
    expect(verdictOf(withFigures(figures)).headline).toContain(words);
  });

  it.each([
    [0.523, 0.00812, 'turned away 52% of true speakers and let in 0.81% of impostors'],
    [0.998, 0, 'turned away 99.8% of true speakers and let in no impostor'],
    [0, 0.3, 'turned away no true speaker and let in 30% of impostors'],
  ])('leads with what the threshold did: misses of %s', (missRate, falseAcceptRate, words) => {
    const figures = { eer: 1 / 15, atThreshold: { threshold: 0, missRate, falseAcceptRate } };
    expect(verdictOf(withFigures(figures)).headline).toBe(`At its threshold, this system ${words}.`);
  });

  it('says how sure it is, and when it flatters', () => {
    const few = withFigures({ eerInterval: { low: 0.02, high: 0.09, speakers: 5 } });
    expect(verdictOf(few).findings[2]).toMatch(
      /between 2% and 9%.*300 same-speaker trials of 5 speakers.*too narrow/,
    );
    expect(verdictOf(report).cautions).toEqual([]);
    expect(verdictOf({ ...report, synthetic: true, heldOut: 'utterances' }).cautions).toEqual([
      expect.stringContaining('synthetic'),
      expect.stringContaining('heard the test speakers'),
    ]);
  });
});

describe('advice', () => {
  const ample = { speakers: 1000, utterances: 5000, seconds: 1e5 };
  const good = {
    ...withFigures({ eerThreshold: -Infinity, atThreshold: undefined, cllr: { minimum: 0.1, actual: 0.11 } }),
    parts: { train: ample, enroll: ample, test: ample },
    skipped: [],
  };
  const firstAction = (change: object) => adviceOf({ ...good, ...change })[0].action;
  const figures = (changed: object) => ({ evaluation: { ...good.evaluation, ...changed } });

  it.each([
    [{}, 'Test on another day'],
    [{ parts: { train: { ...ample, speakers: 20 } } }, 'Train on more speakers'],
    [{ parts: { enroll: { ...ample, speechSeconds: 5000 } } }, 'Enroll with more'],
    [{ parts: { test: { ...ample, seconds: 5000 } } }, 'longer recordings'],
    [{ augmented: false }, 'augmentation'],
    [figures({ eer: 0.07, atThreshold: { threshold: 0, missRate: 0.5, falseAcceptRate: 0 } }), 'Allow more'],
    [figures({ cllr: { minimum: 0.1, actual: 0.5 } }), 'Calibrate'],
    [figures({ atThreshold: { threshold: 0, missRate: 0, falseAcceptRate: 0.1 } }), 'Calibrate'],
    [figures({ eerInterval: { low: 0, high: 1, speakers: 4 } }), 'Test on more speakers'],
  ])('follows the facts: case %#', (change, action) => expect(firstAction(change)).toContain(action));

  it('names a speaker who causes most misses', () => {
    const { trials } = report;
    const scores = trials.scores.map((_, i) => (trials.speakerIndex[i] === 7 ? -1 : 1));
    expect(firstAction({ trials: { ...trials, scores }, ...figures({ eerThreshold: 0 }) })).toBe(
      'Listen to speaker7.',
    );
  });
});

it('describes the parts of a corpus in plain lines, and says once what they share', async () => {
  const manifest = writeSyntheticCorpus(scratchFolder(), {
    speakers: 13,
    utterances: 2,
    wordsPerUtterance: 1,
  });
  const train = await auditCorpus(await readCorpus(manifest), { executor: inlineExecutor });
  const test = {
    ...train,
    bySpeaker: train.bySpeaker.slice(0, 2),
    bySampleRate: [{ name: '16000', utterances: 4 }],
  };
  const rows = Object.fromEntries(auditRows({ train, enroll: test, test }));
  expect(rows['Sample rates']).toBe('16000 Hz');
  expect(rows.Speakers.split('\n').slice(0, 2)).toEqual([
    'Training: 13, with 2 utterances each',
    'Enrollment: 2, with utterances of speaker01 (2), speaker02 (2)',
  ]);
});

it('maps planted clusters so that each point is nearest to one of its own', () => {
  const offsets = randomMatrix(60, 1).data;
  const data = new Float64Array(3600).map((_, at) => {
    const [i, j] = [Math.floor(at / 60), at % 60];
    return (i % 6 === j % 6 ? 0.5 : 2) + 0.05 * (offsets[i] - offsets[j]) ** 2;
  });
  const points = tsne({ rows: 60, cols: 60, data });
  for (let i = 0; i < 60; i++) {
    const away = (j: number) =>
      i === j ? Infinity : Math.hypot(points[2 * i] - points[2 * j], points[2 * i + 1] - points[2 * j + 1]);
    const distances = Array.from({ length: 60 }, (_, j) => away(j));
    expect(distances.indexOf(Math.min(...distances)) % 6).toBe(i % 6);
  }
});

describe('the page', () => {
  it('has every section, the worst trials in order, and the same bytes each time', () => {
    const html = renderReport(report);
    expect([...html.matchAll(/<h2>(.*?)</g)].map((match) => match[1])).toEqual([
      ...['Errors', 'What would improve it', 'Speakers', 'Worst trials', 'Corpus and split', 'Training'],
      ...['Skipped files and warnings', 'Stage times', 'Settings'],
    ]);
    const { scores, isTarget, utterances, utteranceIndex } = report.trials;
    const targets = [...scores.keys()].filter((i) => isTarget[i]).sort((a, b) => scores[a] - scores[b]);
    const listed = [...html.matchAll(/<tr><td>(speaker\d+-\d+)</g)].map((match) => match[1]);
    expect(listed.slice(0, 8)).toEqual(targets.slice(0, 8).map((i) => utterances[utteranceIndex[i]]));
    expect(html).toContain('<dt>features.band</dt><dd>[20, 7600]</dd>');
    expect(renderReport(report)).toBe(html);
  });

  it('counts the errors at the threshold, and explains its terms', () => {
    const { scores, isTarget } = report.trials;
    const count = (kind: number, accepted: boolean) =>
      scores.filter((score, i) => isTarget[i] === kind && score >= 2 === accepted).length;
    const html = renderReport({
      ...report,
      subsystems: [
        { name: 'ISV (detailed)', eer: 0.1 },
        { name: 'ISV (floored)', eer: 0.2 },
      ],
      curves: [{ stage: 'ISV (floored)', objectives: [1, 2] }],
      settings: { features: { floored: 'speaker preset' } },
      warnings: [],
    });
    expect(html).toContain(`${count(1, false)} of 300 attempts by true speakers`);
    expect(html).toContain(`${count(0, true)} of 8,700 attempts by impostors`);
    expect(html).toMatch(
      /Minimum DCF 0\.\d+.*?<dd>The cost of both errors.*Minimum Cllr 0\.\d+.*?<dd>The doubt/,
    );
    expect(html).toMatch(/ISV for clean audio.*ISV for noisy audio.*heard in two ways/);
    expect(html).not.toMatch(/floored|detailed/);
  });

  it('needs only the scores, even if all are equal', () => {
    const { title, system, trials, evaluation } = sampleReport(['a', 'b'], { each: 1 });
    const flat = { ...trials, scores: trials.scores.map(() => 3) };
    const map = { vectors: { rows: 4, cols: 1, data: [1, 1, 1, 1] }, speakers: ['a', 'a', 'b', 'b'] };
    const html = renderReport({
      title,
      system,
      trials: flat,
      evaluation,
      calibrated: false,
      heldOut: 'speakers',
      parts: {},
      map,
    });
    expect(html).not.toMatch(/NaN|undefined|Infinity|Stage times/);
  });

  it('stays small with 5,000 speakers and as many skipped files', () => {
    const large = sampleReport(numbered(5000), { each: 1, tested: 60 });
    const skipped = numbered(5000).map((where) => ({ where, problem: 'The file is empty.' }));
    const html = renderReport({ ...large, skipped });
    expect(html.length).toBeLessThan(100_000);
    expect(html).toContain('Of 5,000 speakers');
    expect(html).toContain('4,800 of them are not listed');
  });
});

describeWith(['chromium'], 'in a browser', () => {
  it('shows names as text, asks for nothing, and reads on a phone', { timeout: 60_000 }, async () => {
    const path = join(scratchFolder(), 'report.html');
    writeReport(path, {
      ...sampleReport([HOSTILE, 'x'.repeat(300), '李明', '__proto__', '\u202ebob']),
      title: HOSTILE,
      system: HOSTILE,
      audit: [[HOSTILE, HOSTILE]],
      curves: [{ stage: HOSTILE, objectives: [1] }],
      warnings: [HOSTILE],
      settings: { [HOSTILE]: HOSTILE },
    });
    const args = ['--disable-quic', '--disable-background-networking', '--disable-component-update'];
    const browser = await chromium.launch({ executablePath: findProgram('chromium'), args });
    try {
      const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
      const events: string[] = [];
      page.on('request', (request) => events.push(request.url()));
      page.on('console', (message) => events.push(message.text()));
      await page.goto(pathToFileURL(path).href);
      expect(await page.locator('script, img').count()).toBe(0);
      expect(await page.locator('#warnings li').textContent()).toBe(HOSTILE);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
      expect(events).toEqual([pathToFileURL(path).href]);

      await page.setContent(renderReport(sampleReport(numbered(60), { each: 4 })));
      expect((await page.locator('#errors').boundingBox()).y).toBeLessThan(1000);
      for (const width of [320, 360, 480, 768, 920, 1200]) {
        await page.setViewportSize({ width, height: 700 });
        const sizes = await page.$$eval('svg text', (texts) =>
          texts
            .filter((text) => text.getBoundingClientRect().width > 0)
            .map(
              (text) =>
                parseFloat(getComputedStyle(text).fontSize) *
                Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b),
            ),
        );
        expect(await page.locator('figure svg[role=img]:visible').count()).toBe(7);
        expect(Math.min(...sizes), `text at ${width} px`).toBeGreaterThan(11);
      }
    } finally {
      await browser.close();
    }
  });
});
