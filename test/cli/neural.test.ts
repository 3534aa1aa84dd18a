// Every command that takes a model, with a tiny ONNX encoder.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import * as s from '../../src/node/index.js';
import { tinyNetwork } from '../speakers/tiny-network.js';
import { cosine } from '../speakers/voices.js';
import { CLI, sonorant, sonorantJson } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

const cwd = scratchFolder();
const json = (line) => sonorantJson(line.split(' '), { cwd });
const stderrOf = (line) => sonorant(line.split(' '), { cwd }).stderr;
const textOf = (name) => readFileSync(join(cwd, name), 'latin1');
const clip = (speaker, take) => {
  const folder = `voices/recordings/speaker0${speaker}`;
  return `${folder}/${readdirSync(join(cwd, folder)).filter((name) => name.endsWith('.wav'))[take]}`;
};

let corpus;
beforeAll(() => {
  corpus = s.writeSyntheticCorpus(join(cwd, 'voices'), { speakers: 12, utterances: 4, wordsPerUtterance: 4 });
  writeFileSync(join(cwd, 'tiny.onnx'), tinyNetwork());
  writeFileSync(join(cwd, 'bare.onnx'), tinyNetwork({ input: 'x' }));
  writeFileSync(
    join(cwd, 'silent.wav'),
    s.encodeWav({ sampleRate: 16_000, channels: [new Float32Array(16_000)] }),
  );
  for (const speaker of [1, 2]) json(`enroll ${clip(speaker, 0)} --speaker s${speaker} --encoder tiny.onnx`);
});

it('verifies, compares and embeds by the cosine, and warns until the encoder is calibrated', () => {
  const verified = json(`verify ${clip(1, 1)} --speaker s1 --encoder tiny.onnx`);
  expect(verified).toMatchObject({ speaker: 's1', falseAcceptRate: 0.01 });
  expect(verified.warningCodes).toContain('uncalibrated-encoder');
  expect(json(`compare ${clip(1, 0)} ${clip(1, 1)} --model tiny.onnx --threshold 0.5`)).toMatchObject({
    score: verified.score,
    threshold: 0.5,
    decision: 'accept',
  });
  expect(
    json(`embed voices/recordings/speaker01 --encoder tiny.onnx --speech-only --out vectors --threads 1`),
  ).toMatchObject({ items: 4, dimensions: 80 });
  const store = s.openStore(join(cwd, 'vectors'));
  expect(cosine(store.read(0).data, store.read(1).data)).toBeCloseTo(verified.score, 6);

  expect(json(`calibrate ${corpus} --encoder tiny.onnx --threads 1`)).toMatchObject({
    speakers: 12,
    targetTrials: 24,
    impostorTrials: 264,
  });
  const after = json(`verify ${clip(1, 1)} --speaker s1 --model calibrated.safetensors`);
  expect(after.warningCodes).not.toContain('uncalibrated-encoder');
  const [{ weights, bias }] = s.loadRecogniser(join(cwd, 'calibrated.safetensors')).calibrations;
  expect(after.score).toBeCloseTo(weights[0] * verified.score + bias, 6);
  // The first release refuses any version but 1.
  expect(textOf('calibrated.safetensors')).toContain('"version":"2"');
  expect(textOf('speakers.safetensors')).toContain('"version":"3"');
});

it('identifies several files, of which one is bad, and standard input', async () => {
  const { status, stdout, stderr } = sonorant(
    `identify ${clip(1, 0)} silent.wav ${clip(2, 0)} --encoder tiny.onnx --threshold 0.9999 --json`.split(
      ' ',
    ),
    { cwd },
  );
  expect([status, stderr]).toEqual([1, expect.stringMatching(/silent\.wav: It holds no speech/)]);
  expect(JSON.parse(stdout).results).toMatchObject([
    { speaker: 's1' },
    { file: 'silent.wav', error: expect.any(String) },
    { speaker: 's2' },
  ]);

  const wav = readFileSync(join(cwd, clip(2, 0)));
  const raw = new Uint8Array((await s.readAudio(wav)).channels[0].buffer);
  for (const [input, ...flags] of [[wav], [raw, '--raw', 'f32le', '--raw-rate', '16000']]) {
    const piped = spawnSync(
      process.execPath,
      [CLI, 'identify', '-', '--encoder', 'tiny.onnx', '--json', ...flags],
      { cwd, input, encoding: 'utf8' },
    );
    expect(JSON.parse(piped.stdout).ranking[0]).toEqual({ speaker: 's2', score: expect.closeTo(1, 6) });
  }
});

it('decides a list, where silence is unsure, with a background', () => {
  writeFileSync(join(cwd, 'tests.csv'), `id,path\nown,${clip(1, 1)}\nsilent,silent.wav\n`);
  const line = 'score tests.csv --encoder tiny.onnx --threads 1 --out decided.txt';
  expect(json(`${line} --decide --background ${corpus}`)).toMatchObject({
    trials: 4,
    reasons: { 'too-little-speech': 2 },
  });
  const { score, decision } = json(
    `verify ${clip(1, 1)} --speaker s1 --encoder tiny.onnx --background ${corpus}`,
  );
  const [own, silent] = textOf('decided.txt')
    .split('\n')
    .map((row) => row.split('\t'));
  expect([Number(own[2]), own[3], silent[3]]).toEqual([score, decision, 'unsure']);
  expect(stderrOf(`${line} --false-accept-rate 0.1%`)).toMatch(
    /--false-accept-rate does nothing without --decide/,
  );
});

it('runs with a back end alone, alike on any number of threads, into a model that holds its encoder', () => {
  const [metrics] = [1, 2].map((threads) =>
    json(`run ${corpus} --encoder tiny.onnx --threads ${threads} --out run${threads}`),
  );
  expect(metrics).toMatchObject({ system: expect.stringMatching(/^Neural embeddings, /), targetTrials: 8 });
  for (const name of ['scores.txt', 'model.safetensors'])
    expect(textOf(`run1/${name}`)).toBe(textOf(`run2/${name}`));
  json('score run1/split/test.csv --enroll run1/split/enroll.csv --model run1 --threads 1 --out again.txt');
  expect(textOf('again.txt')).toBe(textOf('run1/scores.txt'));
  expect(textOf('run1/report.html')).toContain('Neural embeddings');
});

it('says what is missing or at odds', () => {
  const call = clip(1, 1);
  expect(stderrOf(`verify ${call} --speaker s1`)).toMatch(/another model than the starter model.*--encoder/);
  expect(stderrOf(`compare ${call} ${call} --encoder bare.onnx`)).toMatch(/bare\.onnx: .*--front-end/);
  expect(json(`compare ${call} ${call} --encoder bare.onnx --front-end wespeaker`).score).toBeCloseTo(1, 6);
  expect(stderrOf(`run ${corpus} --encoder tiny.onnx --components 8 --out x`)).toMatch(
    /takes no --components/,
  );
});
