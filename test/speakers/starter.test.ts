import { fileURLToPath } from 'node:url';
import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { claimantsOf } from '../../src/speakers/decisions/judge.js';
import { judgeAmong } from '../../src/speakers/decisions/references.js';
import { normalImpostors } from '../../src/speakers/decisions/stranger-scale.js';
import { chainOf } from '../../src/speakers/scoring/chain.js';
import { throughTelephone } from '../../src/speakers/encoders/altered-copies.js';
import { warpMatrices, warpStatistics } from '../../src/speakers/encoders/warp-statistics.js';
import { describeWith, shared } from '../support/needs.js';
import { expectClose } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { joined, mono, say, tone } from './voices.js';

const folder = scratchFolder();
const starter = sonorant.loadStarterRecogniser();
const { enroll, verify } = sonorant;
const ann = enroll(starter, 'ann', [say(0, 0), say(0, 1)]);
const [test] = say(0, 2).channels;
const failureOf = (call) => {
  try {
    call();
  } catch (error) {
    return error;
  }
};

it('doubts an enrollment recording only if the model has met strangers enough to judge', () => {
  const isDoubted = (trials) => {
    // Strangers who score above anyone make every recording doubtful.
    const impostors = { trials, accepted: [0, trials], thresholds: [1001, 1000], tailScale: 1 };
    const { warningCodes = [] } = enroll({ ...starter, impostors }, 'ann', [say(0, 0), say(0, 1)]);
    return warningCodes.includes('unlike-own-recordings');
  };
  expect([1000, 18].map(isDoubted)).toEqual([true, false]);
});

describe('a stored recogniser', () => {
  const reloaded = (change) => () => {
    const copy = structuredClone(starter);
    change(copy);
    sonorant.saveModel(join(folder, 'changed'), copy);
    return sonorant.loadRecogniser(join(folder, 'changed'));
  };

  it.each([
    [
      (model) => (model.streams[0].systems[0].scorer.method = 'hypervector'),
      /scoring method is "hypervector"/,
    ],
    [(model) => (model.streams[0].encoder = 'tokens'), /encoder is "tokens"/],
    [
      (model) => (model.streams[1].systems[1].scorer.transform.steps[0].type = 'rotate'),
      /step of the transform is "rotate"/,
    ],
    [
      (model) => (model.streams[0].systems[0].scorer.model.kind = 'jfa'),
      /streams\.0\.systems\.0\.scorer\.model.*kind isv/,
    ],
    [(model) => delete model.streams[1].ubm.variances, /streams\.1\.ubm\.variances/],
    [(model) => (model.streams[0].features.window = 'kaiser'), /window/],
    [(model) => model.calibrations[0].weights.pop(), /calibrations\.0\.weights.*list of 4/],
    [(model) => delete model.impostors, /impostors/],
  ])('is refused when a part is unknown or missing: %s', (change, message) => {
    expect(reloaded(change)).toThrow(message);
    expect(reloaded(change)).toThrow(/changed: /);
  });

  it("is checked like any other model, whose own kind may be the user's", () => {
    const path = join(folder, 'other');
    sonorant.saveModel(path, { kind: 'gmm', means: starter.streams[0].ubm.means });
    expect(() => sonorant.loadModel(path)).toThrow(/other: .*"weights"/);
    sonorant.saveModel(path, { kind: 'mine', rate: 2 });
    expect(sonorant.loadModel(path)).toEqual({ kind: 'mine', rate: 2 });
  });
});

describe('a speaker', () => {
  it('that went through JSON is refused everywhere', () => {
    const mangled = JSON.parse(JSON.stringify(ann));
    const calls = [
      () => enroll(starter, mangled, [say(0, 2)]),
      () => verify(starter, mangled, mono(test)),
      () => verify(starter, ann, mono(test), { others: [mangled] }),
      () => sonorant.encodeSpeakers([mangled]),
      () => sonorant.saveSpeakers(join(folder, 'mangled'), [mangled]),
    ];
    for (const call of calls) expect(call).toThrow(sonorant.SonorantError);
    expect(calls[3]).toThrow(/"ann".*encodeSpeakers/);
    expect(verify(starter, structuredClone(ann), mono(test))).toEqual(verify(starter, ann, mono(test)));
  });

  it('is saved for its owner alone, and a file keeps its mode', () => {
    const path = join(folder, 'speakers');
    const modeAfterSaving = () => (sonorant.saveSpeakers(path, [ann]), statSync(path).mode & 0o777);
    expect(modeAfterSaving()).toBe(0o600);
    chmodSync(path, 0o640);
    expect(modeAfterSaving()).toBe(0o640);
    expect(readFileSync(path, 'latin1')).toContain('"version":"1"');
  });
});

describe('a recording', () => {
  const whole = Int16Array.from(test, (sample) => Math.round(32767 * sample));
  const { score } = verify(starter, ann, mono(Float32Array.from(whole, (value) => value / 32768)));

  it('scores alike as 16-bit samples, raw bytes, a file or a Blob', async () => {
    const sampleRate = 16_000;
    const stereo = Int16Array.from({ length: 2 * whole.length }, (_, i) => whole[i >> 1]);
    for (const audio of [
      { sampleRate, channels: [whole] },
      { sampleRate, samples: whole },
      { sampleRate, samples: stereo, channelCount: 2 },
      { sampleRate, samples: new Uint8Array(whole.buffer), format: 's16le' },
    ])
      expect(verify(starter, ann, audio).score).toBe(score);
    const wav = sonorant.encodeWav(mono(Float32Array.from(whole, (value) => value / 32768)));
    writeFileSync(join(folder, 'call.wav'), wav);
    const recogniser = await sonorant.openRecogniser('starter');
    for (const input of [join(folder, 'call.wav'), wav, wav.slice().buffer, new Blob([wav])])
      expect((await recogniser.verify(ann, input)).score).toBe(score);
    expect(() =>
      verify(starter, ann, { sampleRate, samples: new Uint8Array(32_001), format: 's16le' }),
    ).toThrow(/middle of a sample/);
  });

  it('has one reason for silence and another for NaN', () => {
    const failures = [new Float32Array(16_000), test.with(500, NaN)].map((samples) =>
      failureOf(() => verify(starter, ann, mono(samples))),
    );
    expect(failures).toMatchObject([
      { code: 'bad-data', reason: 'silence' },
      { code: 'bad-data', reason: 'not-finite' },
    ]);
  });

  it('of half a second gets no sure answer', () => {
    const word = sonorant.synthesiseSpeech({ speaker: 0, words: ['two'] }).audio;
    expect(verify(starter, ann, word, { threshold: -100 })).toMatchObject({
      accepted: false,
      decision: 'unsure',
      reason: 'too-little-speech',
    });
  });

  it('whose channels cancel is taken from the first', () => {
    const result = verify(starter, ann, {
      sampleRate: 16_000,
      channels: [test, test.map((sample) => -sample)],
    });
    expect(result.score).toBe(verify(starter, ann, mono(test)).score);
    expect(result.warningCodes).toEqual(['channels-cancel']);
  });

  it('with a party on each channel needs one to be chosen', async () => {
    const [other] = say(5, 0).channels;
    const call = {
      sampleRate: 16_000,
      channels: [joined(test, new Float32Array(other.length)), joined(new Float32Array(test.length), other)],
    };
    expect(failureOf(() => enroll(starter, 'both', [call]))).toMatchObject({ reason: 'several-voices' });
    expect(verify(starter, ann, call, { threshold: -100 })).toMatchObject({
      decision: 'unsure',
      reason: 'several-voices',
    });
    expect(verify(starter, ann, call, { channel: 0 }).score).toBe(
      verify(starter, ann, mono(call.channels[0])).score,
    );

    writeFileSync(join(folder, 'both.wav'), sonorant.encodeWav(call));
    const options = {
      enroll: [ann],
      test: await sonorant.readCorpus(join(folder, 'both.wav')),
      cache: join(folder, 'cache'),
      decide: true,
    };
    expect((await sonorant.scoreCorpus(starter, options)).trials.reasons).toEqual(['several-voices']);
  });

  it('of minutes is streamed, and scores as it does in memory', async () => {
    const long = mono(joined(...Array.from({ length: 40 }, (_, take) => say(0, take % 4).channels[0])));
    expect(long.channels[0].length).toBeGreaterThan(61 * 16_000);
    const wav = sonorant.encodeWav(long);
    const streamed = await (await sonorant.openRecogniser(starter)).verify(ann, wav);
    const held = verify(starter, ann, await sonorant.readAudio(wav));
    expect(streamed.speechSeconds).toBe(held.speechSeconds);
    expect(streamed.score).toBeCloseTo(held.score, 3);
  });
});

it("warps statistics along the frequency axis, and keeps a channel's offset", () => {
  const settings = { ...starter.streams[0].features, deltas: 0, energy: false };
  const { bands, cepstra, lowFrequency } = settings;
  const basis = (k, band) => Math.sqrt(2 / bands) * Math.cos((Math.PI * k * (band + 0.5)) / bands);
  const mel = (hertz) => Math.log(1 + hertz / 700);
  const bandAt = (hertz) =>
    ((mel(hertz) - mel(lowFrequency)) * (bands + 1)) / (mel(7600) - mel(lowFrequency)) - 1;
  const hertzAt = (band) =>
    700 * Math.expm1(mel(lowFrequency) + ((band + 1) * (mel(7600) - mel(lowFrequency))) / (bands + 1));
  // At 2 kHz before the stretch.
  const formant = (stretch) =>
    Array.from({ length: cepstra }, (_, k) =>
      k === 0
        ? 0
        : [...Array(bands).keys()].reduce(
            (total, band) =>
              total +
              basis(k, band) * Math.exp(-(((bandAt(hertzAt(band) / stretch) - bandAt(2000)) / 4) ** 2)),
            0,
          ),
    );
  const channel = Array.from({ length: cepstra }, (_, k) => 1 / (1 + k));
  // Two components of one frame each, with a formant of opposite signs on top of the channel.
  const first = (stretch) =>
    Float64Array.from(
      [1, -1].flatMap((sign) => formant(stretch).map((value, k) => channel[k] + sign * value)),
    );
  const statistics = {
    zeroth: { rows: 1, cols: 2, data: Float64Array.of(1, 1) },
    first: { rows: 1, cols: 2 * cepstra, data: first(1) },
  };
  const [lower, higher] = warpMatrices(settings).map((warp) => warpStatistics(statistics, warp).first.data);
  expectClose(lower, first(0.85), 0.01);
  expectClose(higher, first(1.15), 0.01);
});

describeWith(['shared'], 'strangers who share a channel with a lone speaker', () => {
  let people;
  beforeAll(async () => {
    const corpus = await sonorant.readCorpus(shared('data', 'librispeech', 'enroll.csv'));
    const read = async (row) => (await sonorant.readUtterance(sonorant.utteranceAt(corpus, row))).channels[0];
    people = await Promise.all(
      Array.from({ length: 12 }, (_, s) => Promise.all([0, 1, 2].map((take) => read(3 * s + take)))),
    );
  });

  it.each([
    ['a telephone', (samples) => throughTelephone(samples, 16_000)],
    ['a tone', (samples) => joined(tone(0.6, 620), samples)],
  ])('are not let in through %s', (_, alter) => {
    const altered = people.map((own) => own.map((samples) => mono(alter(samples))));
    const speakers = altered.map((own, s) => enroll(starter, String(s), own.slice(0, 2)));
    const results = speakers.flatMap((speaker, s) =>
      [1, 2, 3, 4].map((step) => verify(starter, speaker, altered[(s + step) % 12][2])),
    );
    const { threshold } = sonorant.falseAcceptThreshold(starter.impostors, 0.01);
    expect(results.filter(({ score }) => score >= threshold).length).toBeGreaterThan(40);
    expect(results.filter(({ accepted }) => accepted).length).toBeLessThanOrEqual(2);
    expect(results.filter(({ reason }) => reason === 'no-basis').length).toBeGreaterThan(30);
  });

  it('are not let in on an unusual channel by references who are on another', () => {
    const others = people.slice(6).map((own, s) =>
      enroll(
        starter,
        `other${s}`,
        own.slice(0, 2).map((samples) => mono(samples)),
      ),
    );
    const calls = people
      .slice(0, 6)
      .map((own) => own.map((samples) => mono(throughTelephone(samples, 16_000))));
    const results = calls.flatMap((own, s) => {
      const speaker = enroll(starter, String(s), own.slice(0, 2));
      return calls
        .filter((other) => other !== own)
        .map((other) => verify(starter, speaker, other[2], { others }));
    });
    expect(results).toHaveLength(30);
    expect(results.filter(({ accepted }) => accepted).length).toBeLessThanOrEqual(1);
  });

  it('stand in for each other on the channel that a model was calibrated on', () => {
    const calls = people.map((own) => own.map((samples) => mono(throughTelephone(samples, 16_000))));
    const speakers = calls.map((own, s) => enroll(starter, String(s), own.slice(0, 2)));
    // As after calibration, what strangers score on this line is the usual.
    const scores = speakers.map((speaker, s) => verify(starter, speaker, calls[(s + 1) % 12][2]).score);
    const mean = scores.reduce((a, b) => a + b) / 12;
    const model = { ...starter, impostors: normalImpostors(mean, 2, 1000), margins: { lone: 0, gallery: 0 } };
    const chain = chainOf(model);
    const judge = judgeAmong(model, speakers);
    const { usable } = claimantsOf(
      chain,
      judge,
      judge.packed,
      speakers.map(({ name }) => name),
    );
    expect(Math.min(...usable.own.map(({ length }) => length))).toBeGreaterThanOrEqual(9);
  });
});

it('does not take a mixture of two Gaussians for an unfamiliar channel', async () => {
  const at = (name) => fileURLToPath(new URL(`../fixtures/formats/0.1.0/${name}`, import.meta.url));
  const small = sonorant.loadRecogniser(at('recogniser-gmm.safetensors'));
  const speaker = sonorant.enroll(small, 'ann', [await sonorant.readAudio(at('enrolment.wav'))]);
  const { threshold } = sonorant.verify(small, speaker, await sonorant.readAudio(at('speech.wav')));
  expect(Math.abs(threshold - sonorant.falseAcceptThreshold(small.impostors, 0.01).threshold)).toBeLessThan(
    1,
  );
});
