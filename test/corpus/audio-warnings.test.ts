import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { joinChunks } from '../../src/audio/audio.js';
import { bytes, fixture, pagesOf } from '../audio/files.js';
import { scratchFolder } from '../support/scratch.js';
import { attempt } from '../support/programs.js';
import { CLI } from '../support/cli.js';
import * as sonorant from '../../dist/node/index.js';

const { auditCorpus, computeFeatures, corpusItems, encodeWav, extractFeatures, featureSettings, readCorpus } =
  sonorant;
const folder = scratchFolder();
const executor = sonorant.threadExecutor({ threads: 2 });
afterAll(() => executor.close());

const say = (speaker) =>
  sonorant
    .synthesiseSpeech({ speaker, words: ['one', 'two', 'six'], sampleRate: 8000 })
    .audio.channels[0].slice(0, 8000);
const [ann, bob, silence] = [say(0), say(5), new Float32Array(8000)];
const stereo = (...channels) => ({ sampleRate: 8000, channels });
const call = stereo(
  ...joinChunks([
    [ann, silence],
    [silence, bob],
  ]),
);
const opposite = stereo(
  ann,
  ann.map((value) => -value),
);
const pages = pagesOf(fixture('voice.ogg'));

function corpusOf(name: string, contents: Record<string, Uint8Array>) {
  mkdirSync(join(folder, name));
  for (const [file, content] of Object.entries(contents)) writeFileSync(join(folder, name, file), content);
  return join(folder, name);
}

async function warningsOf(job) {
  const warnings = [];
  await job({ executor, onEvent: ({ type, message }) => type === 'warning' && warnings.push(message) });
  return warnings;
}

describe('a corpus of doubtful recordings', () => {
  const path = corpusOf('doubtful', {
    'a.ogg': bytes(...pages.slice(0, -1)),
    'b.ogg': bytes(...pages.slice(0, -2)),
    'call.wav': encodeWav(call),
    'lost.ogg': bytes(...pages.toSpliced(3, 1)),
    'stereo.wav': encodeWav(
      stereo(
        ann,
        ann.map((value) => value / 2),
      ),
    ),
  });
  const extract = async (corpus, work) =>
    (await extractFeatures(corpus, join(folder, 'store'), { ...work, settings: 'kaldi-mfcc' })).store.close();

  it.each([
    ['an audit', auditCorpus],
    ['features', extract],
    ['reused features', extract],
    ['items', (corpus, work) => corpusItems(corpus, { ...work, channel: 'mix' })],
  ])('is counted by %s', async (_, job) => {
    const corpus = await readCorpus(path, { salvage: true });
    expect((await warningsOf((work) => job(corpus, work))).sort()).toEqual([
      expect.stringMatching(/^Salvaged 1 utterance/),
      expect.stringMatching(/^The audio of 2 utterances may be incomplete/),
      expect.stringMatching(/^The channels of 1 utterance hold different sounds.*`channel`/),
    ]);
  });

  it('is listed by an audit, which salvages only if asked', async () => {
    const audit = await auditCorpus(await readCorpus(path), { executor });
    const ids = (kind) => audit[kind].items.map(({ id }) => id);
    expect(['incomplete', 'independent', 'unreadable', 'salvaged'].map(ids)).toEqual([
      ['a', 'b'],
      ['call'],
      ['lost'],
      [],
    ]);
  });

  it.each([0, 'mix'])('has no warning of its call when the channel is %s', async (channel) => {
    const corpus = await readCorpus(join(path, 'call.wav'), { channel });
    expect(await warningsOf((work) => extract(corpus, work))).toEqual([]);
  });

  it('is described by `info`', async () => {
    const { stdout, stderr, failed } = await attempt('node', [
      CLI,
      'info',
      join(path, 'lost.ogg'),
      '--salvage',
      '--json',
    ]);
    expect([failed, JSON.parse(stdout).warnings[0].kind]).toEqual([false, 'salvaged']);
    expect(stderr).toMatch(/lost.ogg: An Ogg page is missing.*salvaged/);
  });
});

describe('channels that cancel', () => {
  const long = stereo(...joinChunks(Array(140).fill(opposite.channels)));
  const path = corpusOf('opposite', { 'short.wav': encodeWav(opposite), 'long.wav': encodeWav(long) });
  const settings = featureSettings('kaldi-mfcc');

  it('are never stored as silence unasked', async () => {
    const extracting = extractFeatures(await readCorpus(path), join(folder, 'none'), { executor, settings });
    await expect(extracting).rejects.toThrow(/long.wav: .*cancel[^]*short.wav: .*cancel.*`channel`/);
    const mixed = await readCorpus(path, { channel: 'mix' });
    const job = async (work) =>
      (await extractFeatures(mixed, join(folder, 'mixed'), { ...work, settings })).store.close();
    expect(await warningsOf(job)).toEqual([expect.stringMatching(/^The channels of 2 utterances cancel/)]);
  });

  it('give the speech of the channel that is chosen', async () => {
    const corpus = await readCorpus(join(path, 'short.wav'), { channel: 0 });
    const { store } = await extractFeatures(corpus, join(folder, 'left'), { executor, settings });
    const left = await sonorant.readAudio(encodeWav(stereo(ann)));
    expect(store.read(0).data).toEqual(computeFeatures(left, settings).features.data);
    store.close();
  });

  it('are refused in memory, where a call is warned of', async () => {
    expect(() => computeFeatures(opposite, settings)).toThrow(/cancel/);
    expect(() => sonorant.stft(opposite, settings)).toThrow(/cancel/);
    const warnings = await warningsOf(({ onEvent }) => computeFeatures(call, settings, { onEvent }));
    expect(warnings).toEqual([expect.stringContaining('different sounds')]);
  });
});
