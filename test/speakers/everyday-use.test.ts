// Small galleries, short lists and slips of the hand.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PbfWriter } from 'pbf';
import { beforeAll, describe, expect, it } from 'vitest';
import { adviceOf } from '../../src/experiment/report/advice.js';
import * as s from '../../src/node/index.js';
import { NODE_MODELS } from '../../src/node/open-recogniser.js';
import { withDetector } from '../../src/speakers/recogniser/resolve-detector.js';
import { sampleReport } from '../experiment/sample-report.js';
import { sonorant } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { tinyNetwork } from './tiny-network.js';
import { say } from './voices.js';

const cwd = scratchFolder();
const at = (name) => join(cwd, name);
const run = (line) => sonorant(line.split(' '), { cwd });

let recogniser, speakers;
beforeAll(async () => {
  writeFileSync(at('tiny.onnx'), tinyNetwork());
  recogniser = await s.openRecogniser(at('tiny.onnx'));
  speakers = [];
  for (const voice of [0, 1, 2, 3]) speakers.push(await recogniser.enroll(`s${voice}`, [say(voice, 0)]));
  s.saveSpeakers(at('speakers.safetensors'), speakers);
  const call = say(1, 1);
  writeFileSync(at('call.wav'), s.encodeWav(call));
  writeFileSync(at('stereo.wav'), s.encodeWav({ ...call, channels: [call.channels[0], call.channels[0]] }));
  writeFileSync(
    at('silent.wav'),
    s.encodeWav({ ...call, channels: [0, 1].map(() => new Float32Array(8000)) }),
  );
});

it('judges a listed trial among everyone enrolled, as verify does', async () => {
  writeFileSync(at('tests.csv'), 'id,path\ncall,call.wav\n');
  writeFileSync(at('list.txt'), 's1 call target\n');
  const { trials } = await s.scoreCorpus(recogniser.model, {
    enroll: speakers,
    test: await s.readCorpus(at('tests.csv')),
    trials: s.readTrialList(at('list.txt')),
    cache: at('cache'),
    decide: true,
    executor: s.inlineExecutor,
  });
  const among = await recogniser.verify(speakers[1], at('call.wav'), { others: speakers });
  const alone = await recogniser.verify(speakers[1], at('call.wav'));
  expect(trials.thresholds[0]).toBeCloseTo(among.threshold, 6);
  expect(trials.thresholds[0]).not.toBeCloseTo(alone.threshold, 3);
});

describe('supplied embeddings with a large mean in common', () => {
  const normals = (...keys) => {
    const random = s.keyedRandom(0, ...keys);
    return Float32Array.from({ length: 64 }, () => random.normal());
  };
  const embedding = (speaker, take) => {
    const noise = normals('take', speaker, take);
    return normals('voice', speaker).map((value, d) => 10 + value + 0.1 * noise[d]);
  };
  const warnings = [];
  let store, calibrated;
  beforeAll(async () => {
    const items = Array.from({ length: 18 }, (_, i) => ({
      id: `u${i}`,
      columns: { speaker: `s${i % 6}` },
      arrays: { features: { rows: 1, cols: 64, data: embedding(i % 6, i) } },
    }));
    store = await s.writeStore(at('vectors'), items);
    calibrated = await s.calibrateRecogniser(undefined, store, {
      onEvent: ({ type, message }) => type === 'warning' && warnings.push(message),
    });
  });

  it('are calibrated on too few trials to accept anyone, and the figures say so', () => {
    const { decisions } = s.scoreStores(store, store, { backend: calibrated.recogniser, decide: true });
    expect(decisions).not.toContain('accept');
    expect([calibrated.eer, calibrated.lone.misses.rate, calibrated.gallery.misses.rate]).toEqual([0, 1, 1]);
    expect(warnings).toEqual([expect.stringMatching(/30 impostor trials.*accepts nobody/)]);
  });

  it('count as one recording only if they are equal', async () => {
    const open = await s.openRecogniser(calibrated.recogniser);
    const anna = await open.enroll(
      'anna',
      [0, 1, 2, 0].map((take) => ({ embedding: embedding(9, take) })),
    );
    expect(anna.recordings).toHaveLength(3);
    const codesOf = async (take) => (await open.verify(anna, { embedding: embedding(9, take) })).warningCodes;
    expect(await codesOf(1)).toContain('enrollment-recording');
    expect(await codesOf(3)).not.toContain('enrollment-recording');
  });

  it('are not scored by a model for recordings', () => {
    expect(run('score vectors --enroll vectors --model neural --out x').stderr).toMatch(/leave out --model/);
  });
});

it('finds a built-in model beside a folder of its name that holds no model', () => {
  mkdirSync(at('starter'));
  expect(
    run('enroll call.wav --speaker s0 --model starter --threads 1 --speakers other.safetensors').status,
  ).toBe(0);
  const { stderr } = run('verify call.wav --speaker s0 --encoder tiny.onnx --background other.safetensors');
  expect(stderr).toMatch(/other\.safetensors: Its speakers were enrolled with another model/);
});

it('says what a model or an encoder should have been', async () => {
  await expect(s.openRecogniser('nueral')).rejects.toThrow(/Give starter, neural/);
  await expect(s.openRecogniser({ encoder: at('speakers.safetensors') })).rejects.toThrow(/as `model`/);
});

/** An ONNX file that declares an input and an output of three free axes, and computes nothing. */
function segmenterOutline() {
  const writer = new PbfWriter();
  const nest = ([tag, ...inner], write) =>
    tag ? writer.writeMessage(tag, () => nest(inner, write), null) : write();
  writer.writeVarintField(1, 8);
  nest([7], () => {
    for (const tag of [11, 12]) {
      nest([tag], () => {
        writer.writeStringField(1, `value${tag}`);
        nest([2, 1, 2], () =>
          [...'abc'].forEach((axis) => nest([1], () => writer.writeStringField(2, axis))),
        );
      });
    }
  });
  return writer.finish();
}

it('saves a model with a detector in the version that the first release refuses', async () => {
  const model = await withDetector(s.loadStarterRecogniser(), NODE_MODELS, { detector: segmenterOutline() });
  s.saveModel(at('detecting.safetensors'), model);
  expect(readFileSync(at('detecting.safetensors'), 'latin1').includes('"version":"2"')).toBe(true);
});

it('identifies the other files when one lacks the channel, and codes each failure', () => {
  const { stdout } = run('identify call.wav silent.wav stereo.wav --channel 1 --encoder tiny.onnx --json');
  expect(JSON.parse(stdout).results).toMatchObject([
    { errorCode: 'bad-option' },
    { errorCode: 'bad-data', errorReason: 'silence' },
    { file: 'stereo.wav', decision: expect.any(String) },
  ]);
  expect(run('compare - -').stderr).toMatch(/Standard input is named twice/);
});

it('reports no training of a pretrained network, and no single threshold where each trial had its own', () => {
  const parts = { train: { speakers: 6, utterances: 12, seconds: 30 } };
  const report = { ...sampleReport(['a', 'b', 'c']), parts, pretrained: true, thresholdVaries: true };
  const actions = adviceOf(report).map(({ action }) => action);
  expect(actions).toContain('Calibrate on more speakers.');
  expect(actions).not.toContain('Train on more speakers.');
  expect(s.renderReport(report)).toMatch(/Each has its own threshold, and the line is their median/);
});
