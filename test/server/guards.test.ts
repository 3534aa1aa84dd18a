import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkBinding } from '../../src/server/access.js';
import { createAdmission } from '../../src/server/admission.js';
import { DEFAULT_LIMITS } from '../../src/server/limits.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { ask, begin, connect, refused, serve, wavOf } from './support.js';

const headers = { Authorization: 'Bearer a-long-token' };
const body = wavOf(0, 0);
let server;
const post = (route, sent = body) => ask(server.url + route, { body: sent, headers });
const counted = (counts) =>
  expect
    .poll(async () => (await ask(`${server.url}/health`)).body, { timeout: 30_000 })
    .toMatchObject(counts);

function get(route, given) {
  const { sending, answer } = begin(server.url + route, 'GET', given);
  sending.end();
  return answer;
}

beforeAll(async () => {
  server = await serve({
    token: 'a-long-token',
    limits: { maxMegabytes: 1, maxSeconds: 70, maxWaiting: 9, maxLive: 1 },
  });
  await post('/enroll?speaker=ann');
});
afterAll(() => server.stop());

test('only loopback may be bound without a token', () => {
  for (const host of ['127.0.0.1', '127.1.2.3', '::1', '::ffff:127.0.0.1', 'localhost'])
    checkBinding(host, undefined);
  for (const host of ['0.0.0.0', '::', '', '0', '192.0.2.1', 'localhost.example', '127.0.0.1.example'])
    expect(() => checkBinding(host, undefined), host).toThrow(/needs a token/);
  expect(() => checkBinding('0.0.0.0', '')).toThrow(/token is empty/);
  checkBinding('0.0.0.0', 'a-long-token');
});

test('the token is needed for all but health and the description', async () => {
  for (const Authorization of ['', 'Bearer', 'Bearer a-long-toke', 'Bearer a-long-tokens', 'a-long-token'])
    expect(await get('/speakers', { Authorization })).toMatchObject({
      ...refused(401),
      headers: { 'www-authenticate': 'Bearer' },
    });
  expect(await ask(`${server.url}/enroll?speaker=ann`, { body })).toMatchObject(refused(401, 'no-token'));
  await expect(connect(`${server.url}/live?sampleRate=8000`)).rejects.toThrow('401');
  for (const route of ['/health', '/openapi.json']) expect((await get(route, {})).status).toBe(200);
  expect((await get('/speakers', headers)).body.total).toBe(1);
});

test('a web page is refused, by its origin or by its host name', async () => {
  for (const Origin of ['https://page.example', 'null', 'http://127.0.0.1:1', `${server.url}.page.example`]) {
    expect(await get('/speakers', { ...headers, Origin })).toMatchObject(refused(403, 'foreign-origin'));
    await expect(connect(`${server.url}/live?sampleRate=8000`, { ...headers, Origin })).rejects.toThrow(
      '403',
    );
  }
  expect(await get('/health', { 'Sec-Fetch-Site': 'cross-site' })).toMatchObject(refused(403));
  for (const Host of [`page.example:${server.port}`, 'localhost.page.example', '127.0.0.1@page.example'])
    expect(await get('/speakers', { ...headers, Host, Origin: `http://${Host}` })).toMatchObject(
      refused(403, 'foreign-host'),
    );
  for (const Host of ['localhost', `[::1]:${server.port}`])
    expect((await get('/health', { Host })).status).toBe(200);
});

test('a URL that is not valid HTTP is refused in JSON too', async () => {
  const { sending, answer } = begin(server.url, 'GET', { Cookie: 'x'.repeat(20_000) });
  sending.end();
  expect(await answer).toMatchObject(refused(431));
  const socket = createConnection(server.port, '127.0.0.1');
  socket.write('POST /enroll?speaker=Zoë HTTP/1.1\r\nHost: localhost\r\n\r\n');
  const [head, text] = Buffer.concat(await socket.toArray())
    .toString()
    .split('\r\n\r\n');
  expect(head).toMatch(/^HTTP\/1.1 400 /);
  expect(JSON.parse(text).error.message).toMatch(/Percent-encode/);
});

test('a large body is refused by its header, or as soon as it passes the limit', async () => {
  const stated = begin(`${server.url}/embed`, 'POST', { ...headers, 'Content-Length': 1e9 });
  const endless = begin(`${server.url}/embed`, 'POST', headers);
  endless.sending.write(Buffer.alloc(1e6 + 1));
  for (const { sending, answer } of [stated, endless]) {
    expect(await answer).toMatchObject(refused(413, 'too-large'));
    sending.destroy();
  }
  expect(await post('/embed', Buffer.alloc(2e7))).toMatchObject(refused(413, 'too-large'));
  expect(await post('/embed?format=mulaw&sampleRate=8000', Buffer.alloc(71 * 8000))).toMatchObject(
    refused(413, 'too-long'),
  );
});

test('a request past the queue is refused at once, and those who leave make room', async () => {
  const held = Array.from({ length: 10 }, () => begin(`${server.url}/embed`, 'POST', headers));
  await counted({ requests: 10 });
  expect(await get('/speakers', headers)).toMatchObject({
    ...refused(503, 'busy'),
    headers: { 'retry-after': '1' },
  });
  // Nine such bodies are more than the server holds.
  for (const { sending } of held.slice(1)) sending.write(Buffer.alloc(1e6));
  expect(await Promise.race(held.map(({ answer }) => answer))).toMatchObject(refused(503, 'busy'));
  for (const { sending } of held) sending.destroy();
  await counted({ requests: 0 });
  expect((await post('/embed')).status).toBe(200);
  expect(server.faults).toEqual([]);
});

test('bytes that come after their request has left take no room', () => {
  const admission = createAdmission({ ...DEFAULT_LIMITS, maxMegabytes: 1 }, 1);
  const gone = admission.enter('request');
  gone.leave();
  gone.hold(1e6);
  const place = admission.enter('request');
  place.hold(8e6);
  expect(() => place.hold(1)).toThrow(/as much audio/);
});

test('live streams are limited in number and in the size of a message', async () => {
  const url = `${server.url}/live?sampleRate=8000`;
  const { socket, closed } = await connect(url, headers);
  await expect(connect(url, headers)).rejects.toThrow('503');
  socket.send(Buffer.alloc(1e6 + 1));
  expect((await closed).code).toBe(1009);
  await counted({ liveStreams: 0 });
  (await connect(url, headers)).socket.terminate();
  await counted({ liveStreams: 0 });
});

describeWith(['ffmpeg'], 'with ffmpeg', () => {
  test.each(['flac', 'mka'])(
    'a small %s file of long audio is refused before its damaged end is reached',
    async (kind) => {
      const path = join(scratchFolder(), `long.${kind}`);
      execFileSync('ffmpeg', [
        '-v',
        'error',
        '-f',
        'lavfi',
        '-i',
        'anullsrc=r=8000:cl=mono',
        '-t',
        '1800',
        '-c:a',
        'flac',
        '-frame_size',
        '4096',
        path,
      ]);
      const bytes = readFileSync(path);
      for (const route of ['/verify?speaker=ann', '/diarize'])
        expect(await post(route, bytes.subarray(0, bytes.length >> 1))).toMatchObject(
          refused(413, 'too-long'),
        );
    },
  );

  test('no path or URL in a body is opened', async () => {
    const visits = [];
    const mock = createServer(({ url }, response) => (visits.push(url), response.end(body)));
    await once(mock.listen(0, '127.0.0.1'), 'listening');
    const path = join(scratchFolder(), 'a.wav');
    writeFileSync(path, body);
    const lists = [path, `http://127.0.0.1:${mock.address().port}/a.wav`].flatMap((target) => [
      target,
      JSON.stringify({ path: target }),
      `ffconcat version 1.0\nfile '${target}'\n`,
      `#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n${target}\n#EXT-X-ENDLIST\n`,
    ]);
    // A tag in front, or binary behind, makes a list look less like text.
    const tag = 'ID3\x04\0\0\0\0\0\x01\0';
    for (const text of lists.flatMap((list) => [list, tag + list, `${list}\n#${'\x01'.repeat(600)}`]))
      expect((await post('/embed', Buffer.from(text, 'latin1'))).status, text).toBe(422);
    mock.close();
    expect(visits).toEqual([]);
  });
});

test("a fault in the server's file is logged, and the client is not told of it", async () => {
  writeFileSync(server.speakersPath, 'not a speakers file');
  const { status, body } = await post('/verify?speaker=ann');
  expect([status, body.error.code]).toEqual([500, 'server']);
  expect(server.faults).toMatchObject([{ where: server.speakersPath }]);
});
