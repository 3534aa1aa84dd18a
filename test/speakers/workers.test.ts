import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as s from '../../src/node/index.js';
import { NODE, startThread } from '../../src/node/open-recogniser.js';
import { hearTask } from '../../src/speakers/recogniser/hear.js';
import { workersOf } from '../../src/speakers/recogniser/task.js';
import { openWith } from '../../src/speakers/workers/open-recogniser.js';
import { attempt, linkCheckout } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';
import { tinyNetwork } from './tiny-network.js';
import { joined, mono, say } from './voices.js';

const model = s.loadStarterRecogniser();
const [ann, bob] = [0, 1].map((voice) => s.enroll(model, ['ann', 'bob'][voice], [say(voice, 0)]));
const clip = say(0, 2);
const wav = s.encodeWav(clip);
const repeated = (count) => mono(joined(...Array(count).fill(clip.channels[0])));

/** A recogniser on one thread, which records its ports and what is posted to them. */
async function watched(options = {}) {
  const [ports, posted] = [[], []];
  function startWorker() {
    const port = startThread();
    ports.push(port);
    return { ...port, post: (message, moved) => (posted.push(message), port.post(message, moved)) };
  }
  return { ports, posted, open: await openWith({ ...NODE, startWorker }, model, { threads: 1, ...options }) };
}

let [open, ports, posted] = [];
beforeAll(async () => ({ open, ports, posted } = await watched({ maxWaiting: 2 })));
afterAll(() => open.close());

test('a worker gives what the synchronous functions give, for each kind of input', async () => {
  const decoded = await s.readAudio(wav);
  const expected = s.verify(model, ann, decoded, { others: [bob] });
  const path = join(scratchFolder(), 'a.wav');
  writeFileSync(path, wav);
  const padded = Buffer.concat([Buffer.alloc(3), wav]).subarray(3);
  for (const input of [decoded, wav, padded, wav.slice().buffer, new Blob([wav]), path])
    expect(await open.verify(ann, input, { others: [bob] })).toEqual(expected);
  expect(wav.length).toBeGreaterThan(44); // It was copied, and not moved.
  expect(await open.identify([bob, ann], clip)).toEqual(s.identify(model, [bob, ann], clip));
  expect(await open.enroll(ann, [clip])).toEqual(s.enroll(model, ann, [clip]));
});

test('diarisation in a worker equals the function, with its progress', async () => {
  const talk = mono(joined(...[0, 0, 1, 1].map((voice, take) => say(voice, take).channels[0])));
  const [events, options] = [[], { count: 2, speakers: [ann, bob] }];
  const found = await open.diarize(talk, { ...options, onEvent: (event) => events.push(event) });
  expect(found).toEqual(await s.diarize(talk, { ...options, model }));
  expect(found.recordings[0].speakers).toHaveLength(2);
  expect(events.at(-1)).toMatchObject({ type: 'progress', done: 1, total: 1 });
});

test('a file reaches the worker as its bytes, with nothing decoded on the calling thread', async () => {
  posted.length = 0;
  await open.verify(ann, wav);
  const arraysIn = (value) =>
    ArrayBuffer.isView(value)
      ? [value]
      : Object.values(Object(value) === value ? value : {}).flatMap(arraysIn);
  expect(arraysIn(posted.map((message) => ({ ...message, objects: [] })))).toEqual([expect.any(Uint8Array)]);
});

test('a speaker is copied to a worker once', async () => {
  const cat = s.enroll(model, 'cat', [say(2, 0)]);
  posted.length = 0;
  for (let i = 0; i < 3; i++) await open.verify(cat, clip, { others: [cat] });
  const sent = posted.flatMap(({ objects = [] }) => objects.map(([, { name }]) => name));
  expect(sent).toEqual(['cat']);
});

test('errors keep their class and fields', async () => {
  const error = await open
    .verify(ann, new File([s.encodeWav(mono(new Float32Array(16_000)))], 'quiet.wav'))
    .catch((e) => e);
  expect(error).toBeInstanceOf(s.SonorantError);
  expect(error).toMatchObject({ code: 'bad-data', reason: 'silence', where: 'quiet.wav' });
  expect(error.remedy).toMatch(/microphone/);
  await expect(s.openRecogniser('nueral')).rejects.toMatchObject({ code: 'missing-file', where: 'nueral' });
});

test('a call past the queue is refused, and an aborted one gives up its place', async () => {
  const controller = new AbortController();
  const ask = (options?) =>
    open.verify(ann, clip, options).then(
      () => 'done',
      ({ reason, code }) => reason ?? code,
    );
  const calls = [ask(), ask({ signal: controller.signal }), ask(), ask()];
  expect(await calls[3]).toBe('busy');
  controller.abort();
  calls.push(ask());
  expect(await Promise.all(calls)).toEqual(['done', 'cancelled', 'done', 'busy', 'done']);
  expect(await ask({ signal: controller.signal })).toBe('cancelled');
});

test('aborting stops the work itself, and the worker goes on', async () => {
  const controller = new AbortController();
  const stages = [];
  const answers = [];
  ports[0].listen((message) => message.type === 'answer' && answers.push(message.error?.code));
  const onEvent = ({ stage }) => (stages.push(stage), controller.abort());
  const call = open.diarize(s.encodeWav(repeated(300)), { signal: controller.signal, onEvent });
  await expect(call).rejects.toMatchObject({ code: 'cancelled' });
  expect(await open.verify(ann, clip)).toEqual(s.verify(model, ann, clip));
  expect([stages.length, ports.length, answers]).toEqual([1, 1, ['cancelled', undefined]]);
});

test('maxSeconds refuses what is longer, and takes what is as long', async () => {
  const seconds = (count, sampleRate = 16_000) =>
    mono(repeated(50).channels[0].subarray(0, count * sampleRate), sampleRate);
  for (const input of [seconds(2, 22_050), s.encodeWav(seconds(2, 22_050))]) {
    await open.embed(input, { maxSeconds: 2 });
    for (const method of ['embed', 'diarize'])
      await expect(open[method](input, { maxSeconds: 1.9 })).rejects.toMatchObject({
        code: 'limit',
        reason: 'too-long',
      });
  }
  await expect(open.embed(s.encodeWav(seconds(62)), { maxSeconds: 61 })).rejects.toThrow(/limit of 61 s/);
  const dense = { sampleRate: 96_000, channels: Array(8).fill(seconds(1, 96_000).channels[0]) };
  await expect(open.embed(s.encodeWav(dense), { maxSeconds: 2 })).rejects.toThrow(
    /limit of 0.5 s for 8-channel/,
  );
});

test('a worker that dies fails its call and its sessions, and is replaced', async () => {
  const session = workersOf(open).pin();
  const hear = () =>
    session.run(hearTask, { recording: { where: 'a', audio: clip }, reading: {}, forms: {} });
  expect((await hear()).speechSeconds).toBeGreaterThan(1);
  const stopped = { code: 'executor', reason: 'worker-stopped' };
  const running = open.diarize(repeated(100), { onEvent: () => ports[0].stop() });
  const waiting = open.verify(ann, clip);
  await expect(running).rejects.toMatchObject(stopped);
  expect(await waiting).toEqual(s.verify(model, ann, clip));
  await expect(hear()).rejects.toMatchObject(stopped);
  expect(ports).toHaveLength(2);
});

test('closing finishes the calls that were made, and refuses others', async () => {
  const calls = [open.embed(clip), open.embed(clip)];
  const closed = open.close();
  expect((await Promise.all(calls)).map(({ length }) => length > 0)).toEqual([true, true]);
  await closed;
  await expect(open.embed(clip)).rejects.toThrow(/is closed/);
});

test('a program that never closes a neural recogniser gets its answers, and ends', async () => {
  const cwd = scratchFolder();
  linkCheckout(cwd);
  writeFileSync(join(cwd, 'tiny.onnx'), tinyNetwork());
  writeFileSync(join(cwd, 'a.wav'), wav);
  const program = `import { openRecogniser } from 'sonorant/speakers';
    const open = await openRecogniser('tiny.onnx', { threads: 2 });
    Promise.all([1, 2, 3].map(() => open.compare('a.wav', 'a.wav'))).then((all) => console.log(all.map(({ score }) => score.toFixed(2)).join()));`;
  expect(await attempt(process.execPath, ['--input-type=module', '-e', program], { cwd })).toEqual({
    failed: false,
    stdout: '1.00,1.00,1.00\n',
    stderr: '',
  });
});
