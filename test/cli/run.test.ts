import { spawn } from 'node:child_process';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  inlineExecutor,
  loadModel,
  readCorpus,
  runExperiment,
  saveModel,
  threadExecutor,
} from '../../dist/node/index.js';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { keyedRandom, shuffleInPlace } from '../../src/core/random.js';
import { lockFolder } from '../../src/node/files/lock.js';
import { createOutput } from '../../src/node/files/output-ledger.js';
import { writeSyntheticCorpus } from '../../src/corpus/writers/synthetic-corpus.js';
import { CLI, sonorant, sonorantJson } from '../support/cli.js';
import { describeWith, shared } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

const cwd = scratchFolder();
const read = (...parts) => readFileSync(join(cwd, ...parts));
const lines = (...parts) =>
  read(...parts)
    .toString()
    .trim()
    .split('\n');
const json = (...args) => sonorantJson(args, { cwd });
const fails = (...args) => {
  const { status, stderr } = sonorant(args, { cwd });
  expect([status, /\n\s+at /.test(stderr)]).toEqual([1, false]);
  return stderr;
};
const QUICK = ['--model', 'gmm', '--no-augment', '--threads', '1'];
const recordingsOf = (speaker) =>
  readdirSync(join(cwd, 'recordings', speaker))
    .filter((name) => name.endsWith('.wav'))
    .map((name) => join('recordings', speaker, name));

function copySpeakers(folder, count) {
  for (const speaker of readdirSync(join(cwd, 'recordings')).slice(0, count))
    cpSync(join(cwd, 'recordings', speaker), join(cwd, folder, speaker), { recursive: true });
}

beforeAll(() => {
  writeSyntheticCorpus(cwd, { speakers: 15, utterances: 6, wordsPerUtterance: 3 });
  json('run', 'recordings', '--out', 'base', ...QUICK);
});

describe('run with no corpus', () => {
  it('errs on between 1% and 15% of the synthetic sample, and at chance once its labels are shuffled', () => {
    const { stdout, stderr } = sonorant(['run'], { cwd });
    expect(stdout).toMatch(
      /Equal error rate[^]*Identification accuracy[^]*Time[^]*report\.html[^]*synthetic/,
    );
    expect(stderr).not.toMatch(/warning/i);
    const { eer, heldOut } = JSON.parse(read('sonorant-out', 'metrics.json'));
    expect([eer > 0.01, eer < 0.15, heldOut]).toEqual([true, true, 'speakers']);

    const rows = lines('sonorant-out', 'sample', 'corpus.csv')
      .slice(1)
      .map((line) => line.split(','));
    const shuffled = shuffleInPlace(
      rows.map((row) => row[2]),
      keyedRandom(0, 'labels'),
    );
    writeFileSync(
      join(cwd, 'sonorant-out', 'sample', 'shuffled.csv'),
      ['path,speaker', ...rows.map((row, i) => `${row[1]},${shuffled[i]}`)].join('\n'),
    );
    expect(
      Math.abs(json('run', 'sonorant-out/sample/shuffled.csv', '--out', 'shuffled', ...QUICK).eer - 0.5),
    ).toBeLessThan(0.1);
  }, 300_000);
});

describe('run', () => {
  // The pools and each one's features serve every model. Fusion covers augmentation.
  const executors = [inlineExecutor, threadExecutor(2), threadExecutor(5)];
  afterAll(() => Promise.all(executors.map((executor) => executor.close())));

  it.each([
    { model: 'gmm' },
    { model: 'gmm', scoring: 'llr' },
    { model: 'ivector' },
    { model: 'isv' },
    { model: 'jfa' },
    { model: 'fusion', augment: true },
  ])(
    'gives the same bytes on 1, 2 and 5 threads with %j',
    async (choices) => {
      const corpus = await readCorpus(join(cwd, 'corpus.csv'));
      const outputs = [];
      for (const [i, executor] of executors.entries()) {
        const out = join(cwd, `threads-${i}`);
        const { metrics, files } = await runExperiment(corpus, { augment: false, ...choices, out, executor });
        expect(metrics.eer).toBeLessThan(0.35);
        outputs.push(
          Buffer.concat([files.model, files.scores, files.metrics].map((path) => readFileSync(path))),
        );
      }
      expect(outputs.map((bytes) => bytes.equals(outputs[0]))).toEqual([true, true, true]);
    },
    300_000,
  );

  it('writes a split that repeats its scores, and takes a trial list', () => {
    const protocol = [
      'base/split/train.csv',
      '--enroll',
      'base/split/enroll.csv',
      '--test',
      'base/split/test.csv',
      '--out',
      'given',
      ...QUICK,
    ];
    json('run', ...protocol);
    const all = lines('base', 'scores.txt');
    expect(lines('given', 'scores.txt')).toEqual(all);

    const some = all.filter((_, i) => i % 2 === 0).reverse();
    const listed = some
      .map((line) => line.split('\t'))
      .map(([speaker, id]) => `${speaker} ${id} ${id.startsWith(speaker) ? 'target' : 'nontarget'}`);
    writeFileSync(join(cwd, 'trials'), listed.join('\n'));
    json('run', ...protocol, '--trials', 'trials');
    expect(lines('given', 'scores.txt')).toEqual(some);
  });

  it('takes pairs of recordings, as score does, and warns of a list that tests what it enrolls', () => {
    const [a, b, c] = [...recordingsOf('speaker01').slice(0, 2), recordingsOf('speaker02')[0]];
    writeFileSync(join(cwd, 'pairs'), `${a} ${b}\n${a} ${c}\n`);
    const args = ['run', 'base/split/train.csv', '--test', 'corpus.csv', '--out', 'given', ...QUICK];
    expect(json(...args, '--trials', 'pairs')).toMatchObject({ targetTrials: 1, impostorTrials: 1 });
    json(
      'score',
      'corpus.csv',
      '--trials',
      'pairs',
      '--model',
      'given',
      '--out',
      'pairs.txt',
      '--threads',
      '1',
    );
    expect(lines('pairs.txt')).toEqual(lines('given', 'scores.txt'));

    writeFileSync(join(cwd, 'leaky'), `speaker01 ${b} target\nspeaker01 ${c} nontarget\n`);
    expect(sonorant([...args, '--trials', 'leaky'], { cwd }).stderr).toMatch(
      /In 1 trial, .*helped to enroll/,
    );
  });

  it('holds out utterances of a few speakers, and says that the figure is optimistic', () => {
    copySpeakers('few', 3);
    const { stdout } = sonorant(['run', 'few', '--out', 'few-out', '--threads', '1'], { cwd });
    expect(stdout).toMatch(/optimistic/);
    expect(JSON.parse(read('few-out', 'metrics.json')).heldOut).toBe('utterances');
  });

  it('warns of segments of one file on both sides, and of a system no better than chance', () => {
    // Each "speaker" is the same three files, so a held-out segment is most like the others' training.
    const files = ['speaker01', 'speaker02', 'speaker03'].map((speaker) => recordingsOf(speaker)[0]);
    const rows = ['a', 'b', 'c'].flatMap((speaker, s) =>
      [...files, ...files].map((path, i) => `${path},${speaker},${(6 * s + i) / 100},0.9`),
    );
    writeFileSync(join(cwd, 'segments.csv'), ['path,speaker,start,end', ...rows].join('\n'));
    const { stderr } = sonorant(['run', 'segments.csv', '--out', 'segments', ...QUICK], { cwd });
    expect(stderr).toMatch(/cut from a file that also enrolls[^]*no better than chance/);
  });

  it('lists all bad files together, once each, and records them with --skip-bad', () => {
    copySpeakers('bad', 10);
    const good = read(recordingsOf('speaker01')[0]);
    const bad = {
      'speaker01/empty.wav': '',
      'speaker04/cut.wav': good.subarray(0, 5000),
      'speaker07/text.wav': 'not audio at all',
      'speaker09/silent.wav': encodeWav({ sampleRate: 16_000, channels: [new Float32Array(16_000)] }),
    };
    for (const [path, contents] of Object.entries(bad)) writeFileSync(join(cwd, 'bad', path), contents);
    const args = ['run', 'bad', '--out', 'bad-out', ...QUICK];
    const message = fails(...args);
    expect(message).toMatch(/4 recordings cannot be used[^]*--skip-bad/);
    for (const path of Object.keys(bad)) expect(message).toContain(path);
    expect(existsSync(join(cwd, 'bad-out', 'scores.txt'))).toBe(false);
    expect(
      json(...args, '--skip-bad')
        .skipped.map(({ id }) => `${id}.wav`)
        .sort(),
    ).toEqual(Object.keys(bad));
  });

  it('refuses impossible jobs with the cause', () => {
    copySpeakers('one', 1);
    expect(fails('run', 'one', '--out', 'x')).toMatch(/only 1 speaker.*Add speakers/);
    expect(fails('run', 'recordings/speaker01', '--out', 'x')).toMatch(
      /does not say who is speaking.*subfolder/,
    );
    expect(fails('run', 'absent', '--out', 'x')).toMatch(/absent: .*no such/);
    expect(fails('run', 'corpus.csv', '--out', 'x', ...QUICK, '--components', '8000')).toMatch(
      /components cannot be fitted.*fewer/,
    );
    expect(fails('run', 'corpus.csv', '--out', 'x', '--test', 'corpus.csv')).toMatch(/--enroll/);
  });

  it("leaves a user's file in the output folder alone", () => {
    mkdirSync(join(cwd, 'mine'));
    writeFileSync(join(cwd, 'mine', 'scores.txt'), 'mine');
    expect(fails('run', 'corpus.csv', '--out', 'mine')).toMatch(/scores\.txt: .*will not be replaced/);
    expect(read('mine', 'scores.txt').toString()).toBe('mine');
  });
});

describe('enroll, verify, identify and score', () => {
  const model = ['--model', 'base'];

  it('add, update and remove speakers, and decide as run scored', () => {
    expect(json('enroll', 'base/split/enroll.csv', ...model).speakers).toBe(5);
    const trials = lines('base', 'scores.txt').map((line) => line.split('\t'));
    const [speaker, id, score] = trials.reduce((best, trial) =>
      Number(trial[2]) > Number(best[2]) ? trial : best,
    );
    const clip = `recordings/${id}.wav`;
    expect(json('verify', clip, '--speaker', speaker, ...model)).toMatchObject({
      accepted: true,
      score: expect.closeTo(Number(score), 3),
    });
    expect(json('identify', clip, ...model, '--false-accept-rate', '10%').speaker).toBe(speaker);

    json('score', 'base/split/test.csv', ...model, '--out', 'again.txt', '--threads', '1');
    lines('again.txt').forEach((line, i) =>
      expect(Number(line.split('\t')[2])).toBeCloseTo(Number(trials[i][2]), 3),
    );

    expect(json('enroll', clip, '--speaker', speaker, ...model).enrolled).toMatchObject([
      { name: speaker, recordings: 4 },
    ]);
    expect(json('enroll', clip, '--speaker', speaker, '--replace', ...model).enrolled).toMatchObject([
      { recordings: 1 },
    ]);
    json('enroll', '--remove', speaker);
    expect(json('info', 'speakers.safetensors').speakers).toHaveLength(4);
    expect(fails('verify', clip, '--speaker', speaker, ...model)).toMatch(/is not enrolled\. Name one of/);
    expect(json('info', 'base/model.safetensors')).toMatchObject({ kind: 'recogniser', sampleRate: 16_000 });
  });

  it('lock one speakers file, and not its folder', async () => {
    const args = ['enroll', recordingsOf('speaker02')[0], '--speaker', 'ben', ...model, '--speakers'];
    const [release, busy] = [lockFolder(cwd), createOutput(join(cwd, 'busy.safetensors'))];
    expect(json(...args, 'free.safetensors').speakers).toBe(1);
    const waiting = spawn(process.execPath, [CLI, ...args, 'busy.safetensors'], { cwd });
    for await (const text of waiting.stderr)
      if (/busy\.safetensors: .* is writing here\. Waiting/.test(text)) busy.abort();
    expect(json('info', 'busy.safetensors').speakers).toMatchObject([{ name: 'ben' }]);
    release();
    expect(fails(...args, 'base/model.safetensors')).toMatch(/not a speakers file.*model file/);
  });

  it('change nothing when a recording is bad, or the model is another', () => {
    const flags = ['--speaker', 'anna', '--speakers', 'anna.safetensors'];
    json('enroll', ...recordingsOf('speaker02'), ...flags, ...model);
    const before = read('anna.safetensors');
    writeFileSync(
      join(cwd, 'hush.wav'),
      encodeWav({ sampleRate: 16_000, channels: [new Float32Array(16_000)] }),
    );
    expect(fails('enroll', recordingsOf('speaker03')[0], 'hush.wav', ...flags, ...model)).toMatch(
      /hush\.wav: It holds no speech[^]*Nothing was changed/,
    );
    const other = { ...loadModel(join(cwd, 'base', 'model.safetensors')), id: 'another' };
    saveModel(join(cwd, 'other', 'model.safetensors'), other);
    expect(fails('enroll', recordingsOf('speaker03')[0], ...flags, '--model', 'other')).toMatch(
      /enrolled with another model/,
    );
    expect(read('anna.safetensors').equals(before)).toBe(true);
  });
});

describeWith(['shared', 'python3'], 'run on AN4', () => {
  it('reaches 7% with a GMM by the independent eer.py, and WebAssembly is within a point', () => {
    const list = (name) => shared('data', 'an4', `${name}.csv`);
    const [native, wasm] = ['', 'wasm'].map((kernels) => {
      const out = join(cwd, `an4-${kernels}`);
      const args = [
        'run',
        list('train'),
        '--enroll',
        list('enroll'),
        '--test',
        list('test'),
        '--model',
        'gmm',
        '--out',
        out,
      ];
      const { eer } = sonorantJson(args, { env: { SONORANT_KERNELS: kernels } });
      const independent = Number(
        execFileSync('python3', [shared('tools', 'eer.py'), join(out, 'scores.txt'), list('test')]),
      );
      expect(100 * eer).toBeCloseTo(independent, 1);
      return independent;
    });
    expect(native).toBeLessThanOrEqual(7);
    expect(Math.abs(wasm - native)).toBeLessThan(1);
  }, 300_000);
});
