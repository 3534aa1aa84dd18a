import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import * as library from '../../../src/node/index.js';
import { throughTelephone } from '../../../src/speakers/encoders/altered-copies.js';
import { sonorant, sonorantJson } from '../../support/cli.js';
import { describeWith, shared } from '../../support/needs.js';
import { scratchFolder } from '../../support/scratch.js';
import { ENCODER, inSequence, RATE, readerClips, speakersAt } from './conversation.js';

const { diarize, encodeWav, inlineExecutor: executor } = library;
const mono = (samples: Float32Array) => ({ sampleRate: RATE, channels: [samples] });
const say = (speaker: number, take: number) =>
  library.synthesiseSpeech({ speaker, take, words: library.SYNTHETIC_WORDS.slice(0, 8) }).audio.channels[0];

describe('with the starter', () => {
  const model = 'starter';
  const clips = [say(0, 0), say(1, 0), say(0, 1), say(1, 1)];

  test('finds nobody in silence, and says so', async () => {
    const events: object[] = [];
    const found = await diarize(mono(new Float32Array(3 * RATE)), {
      model,
      onEvent: (event) => events.push(event),
    });
    expect(found).toEqual({
      turns: [],
      recordings: [{ id: 'recording', seconds: 3, speakers: [] }],
      skipped: [],
    });
    expect(events).toContainEqual(expect.objectContaining({ code: 'no-speech' }));
  });

  test('takes a call channel by channel, though each party leaks into the other', async () => {
    const sideOf = (side: number) =>
      inSequence(clips.map((clip, i) => clip.map((x) => (i % 2 === side ? x : 0.1 * x))));
    const call = { sampleRate: RATE, channels: [sideOf(0).samples, sideOf(1).samples] };
    const { turns, recordings } = await diarize(call, { model, count: 2 });
    expect(recordings[0].speakers.map(({ channel }) => channel)).toEqual([0, 1]);
    const channelsAt = (time: number) =>
      turns.filter(({ start, end }) => start < time + 1 && time - 1 < end).map(({ channel }) => channel);
    expect(sideOf(0).middles.map((time) => [...new Set(channelsAt(time))])).toEqual([[0], [1], [0], [1]]);
    const chosen = await diarize(call, { model, count: 1, channel: 1 });
    expect(new Set(chosen.turns.map(({ channel }) => channel))).toEqual(new Set([1]));
  });

  test('resumes from its cache, and gives the same turns on threads', async () => {
    const folder = scratchFolder();
    const [path, cache] = [join(folder, 'long.wav'), join(folder, 'cache')];
    const { samples } = inSequence(Array.from({ length: 30 }, (_, i) => clips[i % 4]));
    writeFileSync(path, encodeWav(mono(samples.subarray(0, 75 * RATE))));
    const stop = new AbortController();
    const onEvent = (event) => event.stage === 'Listening for voices' && event.done === 1 && stop.abort();
    await expect(diarize(path, { model, cache, executor, signal: stop.signal, onEvent })).rejects.toThrow(
      /resume/,
    );
    const notes: string[] = [];
    const { turns } = await diarize(path, {
      model,
      cache,
      executor,
      onEvent: (event) => 'message' in event && notes.push(event.message),
    });
    expect(notes).toContain('Listening for voices: reused 1 of 2 blocks');
    expect(turns.at(-1)?.end).toBeGreaterThan(70);
    sonorantJson(['diarize', path, '--model', model, '--threads', '2', '--out', join(folder, 'a.rttm')]);
    const rows = readFileSync(join(folder, 'a.rttm'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' '));
    expect(rows.map((row) => [row[1], Number(row[3]), row[7]])).toEqual(
      turns.map(({ start, speaker }) => ['long', start, speaker]),
    );
  });

  test('names a bad file before any work, or leaves it out', () => {
    const cwd = scratchFolder();
    mkdirSync(join(cwd, 'calls'));
    writeFileSync(join(cwd, 'calls', 'good.wav'), encodeWav(mono(clips[0])));
    writeFileSync(join(cwd, 'calls', 'bad.wav'), 'RIFF');
    const args = ['diarize', 'calls', '--model', model, '--threads', '1', '--out', 'a.csv'];
    expect(sonorant(args, { cwd }).stderr).toMatch(/bad\.wav[^]*--skip-bad/);
    expect(sonorantJson([...args, '--skip-bad'], { cwd })).toMatchObject({
      recordings: [{ id: 'good' }],
      skipped: [{ id: 'bad' }],
    });
  });
});

describeWith(['shared'], 'with the neural models', () => {
  let ann, bob, cat, dan, music, model;
  beforeAll(async () => {
    [ann, bob, cat, dan] = await readerClips(4, 5);
    const path = shared('data', 'sounds', 'train', 'music', 'hungarian-dance-number-5-allegro-in-f-sh.ogg');
    [music] = (
      await library.readAudio(path, { sampleRate: RATE, channel: 'mix', start: 5, end: 11 })
    ).channels;
    const opened = await library.openRecogniser(ENCODER);
    ({ model } = opened);
    await opened.close();
  });
  const talk = (gap?: number) => inSequence([ann[0], bob[0], ann[1], bob[1]], gap);
  const ALTERNATING = ['speaker1', 'speaker2', 'speaker1', 'speaker2'];

  test('finds two people, and where they overlap', async () => {
    const { audio, middles } = talk(-1.2);
    const { turns } = await diarize(audio, { model });
    const speakingAt = (time: number) =>
      turns
        .filter(({ start, end }) => start < time && time < end)
        .map(({ speaker }) => speaker)
        .sort();
    // The clips last 4 s, so the third and fourth both sound at 9.2 s.
    expect([middles[0], middles[1], 9.2, middles[3]].map(speakingAt)).toEqual([
      ['speaker1'],
      ['speaker2'],
      ['speaker1', 'speaker2'],
      ['speaker2'],
    ]);
  });

  test('tells two people apart on one telephone line', async () => {
    const { samples, middles } = talk();
    const { turns } = await diarize(mono(throughTelephone(samples, RATE)), { model });
    expect(speakersAt(turns, middles)).toEqual(ALTERNATING);
  });

  test('finds one person alone, and nobody in the music before her', async () => {
    const { turns, recordings } = await diarize(inSequence([music, ann[0], ann[1], ann[2]]).audio, { model });
    expect(recordings[0].speakers).toHaveLength(1);
    expect(turns[0].start).toBeGreaterThan(6);
  });

  test('names the enrolled, and leaves a stranger unnamed', async () => {
    const recogniser = await library.openRecogniser(model);
    const speakers: library.Speaker[] = [];
    for (const [name, clips] of Object.entries({ cat, bob, dan }))
      speakers.push(await recogniser.enroll(name, [mono(clips[4])]));
    await recogniser.close();
    const { audio, middles } = talk();
    expect(speakersAt((await diarize(audio, { model, speakers })).turns, middles)).toEqual([
      'speaker1',
      'bob',
      'speaker1',
      'bob',
    ]);
  });

  test.each(['starter', ENCODER])(
    'the neural detector keeps music out of an enrollment by %s',
    async (source) => {
      const recogniser = await library.openRecogniser(source, { detector: 'neural' });
      const mixed = inSequence([music, ann[0]]).audio;
      await expect(
        recogniser.enroll('band', [mono(music)]).then(({ speechSeconds }) => speechSeconds),
      ).rejects.toThrow(/speech/);
      const speaker = await recogniser.enroll('ann', [mixed]);
      expect(speaker.speechSeconds).toBeGreaterThan(1.5);
      expect(speaker.speechSeconds).toBeLessThan(4.5);

      // A corpus goes another way, and must score the same.
      const folder = scratchFolder();
      const path = join(folder, 'test.wav');
      writeFileSync(path, encodeWav(inSequence([ann[1], music]).audio));
      const options = {
        enroll: [speaker],
        test: await library.readCorpus(path),
        cache: join(folder, 'cache'),
        executor,
      };
      const { trials } = await library.scoreCorpus(recogniser.model, options);
      expect(trials.scores[0]).toBeCloseTo((await recogniser.verify(speaker, path)).score, 3);
      await recogniser.close();
    },
  );

  test('features take the neural detector, and refuse a network of another kind', () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'a.wav'), encodeWav(inSequence([music, ann[0]]).audio));
    const args = [
      'features',
      'a.wav',
      '--preset',
      'librosa-mel',
      '--threads',
      '1',
      '--out',
      'store',
      '--detector',
    ];
    const { frames, speechFrames } = sonorantJson([...args, 'neural'], { cwd });
    // The clip holds about 2.5 s of speech, in 10.8 s.
    expect(speechFrames / frames).toBeGreaterThan(0.15);
    expect(speechFrames / frames).toBeLessThan(0.35);
    expect(sonorant([...args, ENCODER], { cwd }).stderr).toMatch(/no segmentation model/);
  });
});
