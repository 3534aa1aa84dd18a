import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect as connectTcp } from 'node:net';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { enroll, loadSpeakers, openRecogniser, saveSpeakers, verify } from '../../src/node/index.js';
import { say } from '../speakers/voices.js';
import { CLI, sonorant } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { ask, begin, connect, model, wavOf } from './support.js';

const path = join(scratchFolder(), 'speakers.safetensors');
const env = { ...process.env, SONORANT_TOKEN: undefined };
const body = wavOf(0, 0);
const started = [];
afterAll(() => started.forEach((child) => child.kill('SIGKILL')));

async function start(...flags) {
  const child = spawn(
    process.execPath,
    [CLI, 'serve', '--port', '0', '--threads', '1', '--speakers', path, ...flags],
    {
      env,
    },
  );
  started.push(child);
  const failed = child.stderr.toArray().then((parts) => [parts.join('')]);
  const [line] = await Promise.race([once(child.stdout, 'data'), failed]);
  expect(String(line)).toMatch(/^Listening/);
  const [, url, port] = /^Listening on (http:\/\/127\.0\.0\.1:(\d+))\n$/.exec(line);
  return { child, url, port: Number(port), exited: once(child, 'exit') };
}

test('another address is refused without a token', () => {
  const { status, stderr } = sonorant(['serve', '--host', '0.0.0.0', '--port', '0', '--speakers', path], {
    env,
  });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/needs a token. Set SONORANT_TOKEN/)]);
});

const acknowledged = [];

test('SIGKILL during enrollments loses none that was acknowledged', async () => {
  for (const count of [10, 25]) {
    const { child, url, exited } = await start();
    async function enrollUntilKilled(client) {
      for (let i = 0; ; i++) {
        const name = `${count}-${client}-${i}`;
        const answer = await ask(`${url}/enroll?speaker=${name}`, { body }).catch(() => undefined);
        if (!answer) return;
        expect(answer.status).toBe(200);
        if (acknowledged.push(name) >= count) child.kill('SIGKILL');
      }
    }
    await Promise.all([0, 1, 2, 3].map(enrollUntilKilled));
    expect(await exited).toEqual([null, 'SIGKILL']);
    expect(loadSpeakers(path).map(({ name }) => name)).toEqual(expect.arrayContaining(acknowledged));
  }
});

test('SIGTERM finishes requests and live streams, takes no new ones, and exits with 0', async () => {
  const { child, url, port, exited } = await start();
  const { sending, answer } = begin(`${url}/enroll?speaker=last`);
  sending.write(body.subarray(0, 1000));
  const live = await connect(`${url}/live?sampleRate=16000&speaker=${acknowledged[0]}`);
  live.socket.send(body.subarray(44, 44 + 32_000));
  await once(live.socket, 'message');
  const silent = connectTcp(port, '127.0.0.1').on('error', () => {});
  await expect.poll(async () => (await ask(`${url}/health`)).body.requests, { timeout: 30_000 }).toBe(1);

  child.kill('SIGTERM');
  const { code, events } = await live.closed;
  expect([code, events.some(({ type }) => type === 'decision')]).toEqual([1001, true]);
  await expect(fetch(`${url}/health`)).rejects.toThrow();
  sending.end(body.subarray(1000));
  expect((await answer).status).toBe(200);
  expect(await exited).toEqual([0, null]);
  expect(loadSpeakers(path).at(-1).name).toBe('last');
  silent.destroy();
});

test('--background stands for strangers, in whole recordings and in live audio', async () => {
  const [own, background] = ['own', 'background'].map((name) => join(scratchFolder(), `${name}.safetensors`));
  const [ann, ...others] = [0, 1, 2, 3, 4].map((voice) => enroll(model, `s${voice}`, [say(voice, 0)]));
  saveSpeakers(own, [ann]);
  saveSpeakers(background, others);
  const [alone, among] = [[], others].map(
    (some) => verify(model, ann, say(0, 1), { others: some }).threshold,
  );
  expect(Math.abs(alone - among)).toBeGreaterThan(2);

  const { url } = await start('--speakers', own, '--background', background);
  const probe = wavOf(0, 1);
  expect((await ask(`${url}/verify?speaker=s0`, { body: probe })).body.threshold).toBeCloseTo(among, 0);
  const { socket, closed } = await connect(`${url}/live?sampleRate=16000&decideWithin=1`);
  socket.send(probe.subarray(44));
  socket.send('end');
  const library = await openRecogniser(model, { threads: 0 });
  const live = library.listen([ann], { sampleRate: 16_000, format: 's16le', decideWithin: 1, others });
  const { threshold } = (await live.push(probe.subarray(44))).find(({ type }) => type === 'decision');
  expect((await closed).events).toContainEqual(
    expect.objectContaining({ type: 'decision', threshold: expect.closeTo(threshold, 2) }),
  );
});
