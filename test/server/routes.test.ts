import { readFileSync } from 'node:fs';
import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv/dist/2020.js';
import { format } from 'prettier';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as s from '../../src/node/index.js';
import { joined, mono, say } from '../speakers/voices.js';
import { ask, begin, connect, formOf, model, refused, serve, wavOf } from './support.js';

let server, library, described;
const [first, second, probe] = [wavOf(0, 0), wavOf(0, 1), wavOf(0, 2)];
const asJson = (value) => JSON.parse(JSON.stringify(value));
/** The operations whose real answers have been held to the description. */
const checked = new Set();

/** The published schemas leave room for new fields. Here a field that they do not list is a fault. */
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, part) =>
    part?.properties ? { additionalProperties: false, ...part } : part,
  );

function expectDescribed(method, route, status, body) {
  const operation = described.paths[route.split('?')[0]][method.toLowerCase()];
  const { content } = operation.responses[status] ?? described.components.responses.Failure;
  const validate = new Ajv().compile(closed(content['application/json'].schema));
  expect(validate(body) || validate.errors).toBe(true);
  if (status in operation.responses) checked.add(operation.operationId);
}

async function call(method, route, body?, headers?) {
  const answer = await ask(server.url + route, { method, body, headers });
  expectDescribed(method, route, answer.status, answer.body);
  return answer;
}
const post = (route, body, headers?) => call('POST', route, body, headers);

beforeAll(async () => {
  server = await serve();
  library = await s.openRecogniser(model, { threads: 0 });
  described = (await ask(`${server.url}/openapi.json`)).body;
});
afterAll(() => server.stop());

test('the description is valid OpenAPI, and is the file in the docs', async () => {
  expect(await new Validator().validate(structuredClone(described))).toEqual({ valid: true });
  expect((await new Validator().validate({ ...described, paths: { health: {} } })).valid).toBe(false);
  const text = await format(JSON.stringify(described), { parser: 'json', printWidth: 110 });
  await expect(text).toMatchFileSnapshot('../../docs/openapi.json');
  await call('GET', '/openapi.json');
  expect((await call('GET', '/health?probe=1')).body).toMatchObject({ status: 'ok', requests: 0 });
});

test('enrolls from a body or a form, and stores what the library would', async () => {
  expect(await post('/identify', probe)).toMatchObject(refused(404, 'nobody-enrolled'));
  expect((await post('/enroll?speaker=ann', formOf(first, second))).body).toMatchObject({
    speaker: 'ann',
    recordings: 2,
  });
  await post('/enroll?speaker=bob', wavOf(1, 0));
  expect((await post('/enroll?speaker=bob', wavOf(1, 1))).body.recordings).toBe(2);
  expect((await post('/enroll?speaker=bob&replace=true', wavOf(1, 2))).body.recordings).toBe(1);
  const [ann] = s.loadSpeakers(server.speakersPath);
  expect(ann.recordings).toEqual((await library.enroll('ann', [first, second])).recordings);
});

test("gives the library's decisions, whatever the Content-Type", async () => {
  const speakers = s.loadSpeakers(server.speakersPath);
  const { score, threshold, ...rest } = await library.verify(speakers[0], probe, {
    others: speakers,
    falseAcceptRate: 0.05,
  });
  const body = {
    speaker: 'ann',
    ...rest,
    score: expect.closeTo(score, 3),
    threshold: expect.closeTo(threshold, 3),
  };
  const types = [
    'application/x-www-form-urlencoded',
    'application/json',
    'audio/webm;codecs=opus',
    'wav',
    'multipart/form-data',
  ];
  for (const headers of [{}, ...types.map((type) => ({ 'Content-Type': type }))])
    expect(await post('/verify?speaker=ann&falseAcceptRate=0.05', probe, headers)).toEqual({
      status: 200,
      body,
    });
  expect(
    (await post('/verify?speaker=ann&format=s16le&sampleRate=16000', probe.subarray(44))).body.score,
  ).toBeCloseTo(score, 3);
  expect((await post('/verify?speaker=ann&threshold=1000', probe)).body).toMatchObject({
    accepted: false,
    threshold: 1000,
  });
  expect((await post('/identify?top=1', probe)).body.ranking).toEqual([
    { speaker: 'ann', score: body.score },
  ]);
  expect((await post('/compare', formOf(first, probe))).body).toEqual(
    asJson(await library.compare(first, probe)),
  );
  expect((await post('/embed', probe)).body.embedding).toEqual([...(await library.embed(probe))]);
});

test('answers a client that offers HTTP/2, or waits to be asked for the body', async () => {
  const offering = begin(`${server.url}/verify?speaker=ann`, 'POST', {
    Connection: 'Upgrade',
    Upgrade: 'h2c',
  });
  offering.sending.end(probe);
  const waiting = begin(`${server.url}/verify?speaker=ann`, 'POST', { Expect: '100-continue' });
  waiting.sending.on('continue', () => waiting.sending.end(probe));
  for (const { answer } of [offering, waiting]) expect((await answer).status).toBe(200);
});

test('diarises, and names those who are asked for', async () => {
  const talk = s.encodeWav(
    mono(joined(...[0, 0, 1, 1].map((voice, take) => say(voice, take + 3).channels[0]))),
  );
  const expected = await library.diarize(talk, { count: 2, speakers: s.loadSpeakers(server.speakersPath) });
  const { body } = await post('/diarize?count=2&speaker=ann&speaker=bob', talk);
  expect(body.turns).toEqual(expected.turns.map(({ speaker, start, end }) => ({ speaker, start, end })));
  expect(body.speakers).toEqual(asJson(expected.recordings[0].speakers));
  expect(body.speakers.filter(({ match }) => match)).toHaveLength(2);
  expect(await post('/diarize?speaker=zed', talk)).toMatchObject(refused(404, 'unknown-speaker'));
});

test("a WebSocket gives the library's live events, however the bytes are cut", async () => {
  const samples = probe.subarray(44);
  const gallery = await s.openGallery(server.speakersPath, library, { readOnly: true });
  const stream = await gallery.listen({ speaker: 'ann', sampleRate: 16_000, format: 's16le' });
  const events = asJson([...(await stream.push(samples)), ...(await stream.finish())]);
  await gallery.close();
  expect(events.map(({ type }) => type)).toEqual(
    expect.arrayContaining(['speech-start', 'scores', 'decision']),
  );
  for (const step of [333, samples.length]) {
    const { socket, closed } = await connect(`${server.url}/live?speaker=ann&sampleRate=16000`);
    for (let at = 0; at < samples.length; at += step) socket.send(samples.subarray(at, at + step));
    socket.send('end');
    expect(await closed).toEqual({ code: 1000, events });
  }
  const { socket, closed } = await connect(`${server.url}/live?sampleRate=8000`);
  socket.send('hello');
  const failed = await closed;
  expect(failed).toMatchObject({ code: 1008, events: [{ type: 'error', error: { code: 'bad-option' } }] });
  for (const event of [...events, ...failed.events]) expectDescribed('GET', '/live', 101, event);
  await expect(connect(`${server.url}/live?speaker=zed&sampleRate=8000`)).rejects.toThrow('404');
  await expect(connect(`${server.url}/live`)).rejects.toThrow('400');
  expect(await call('GET', '/live?sampleRate=8000')).toMatchObject(refused(426));
});

test.each(['1a45dfa39f428681', '4f67675300020000', '664c614300000022'])(
  'a stream that begins as a compressed file, %s, is refused',
  async (start) => {
    const { socket, closed } = await connect(`${server.url}/live?sampleRate=48000`);
    socket.send(Buffer.from(start, 'hex'));
    socket.send('end');
    expect(await closed).toMatchObject({
      code: 1008,
      events: [{ error: { message: expect.stringContaining('compressed') } }],
    });
  },
);

test('lists, renames and erases, with any name', async () => {
  const name = '../Zoë & <b>"1/2"+';
  const [query, stored] = [encodeURIComponent(name), () => readFileSync(server.speakersPath)];
  expect(await call('PATCH', '/speakers?speaker=bob&newName=ann')).toMatchObject(refused(409, 'name-taken'));
  expect((await call('PATCH', `/speakers?speaker=bob&newName=${query}`)).body).toEqual({ speaker: name });
  expect((await call('GET', '/speakers?start=1&limit=1')).body).toMatchObject({
    total: 2,
    speakers: [{ speaker: name, recordings: 1 }],
  });
  expect(stored().includes('Zoë')).toBe(true);
  expect((await call('DELETE', `/speakers?speaker=${query}`)).body).toEqual({ removed: name });
  expect(stored().includes('Zoë')).toBe(false);
  expect(await call('DELETE', `/speakers?speaker=${query}`)).toMatchObject(refused(404, 'unknown-speaker'));
  expect((await call('GET', '/speakers')).body.speakers.map(({ speaker }) => speaker)).toEqual(['ann']);
});

test.each(
  [
    ['/verify', probe, 400, '"speaker" is missing'],
    ['/verify?speaker=ann&speaker=bob', probe, 400, 'given twice'],
    ['/verify?speaker=ann&falseAcceptrate=0.1', probe, 400, 'no parameter "falseAcceptrate"'],
    ['/verify?speaker=ann&threshold=', probe, 400, '"threshold" is not valid'],
    ['/verify?speaker=ann&falseAcceptRate=1', probe, 400, '"falseAcceptRate" is not valid'],
    ['/verify?speaker=ann&falseAcceptRate=0.001&threshold=0', probe, 400, 'Give one of them'],
    ['/verify?speaker=ann&channel=1', probe, 400, 'has 1 channel'],
    ['/verify?speaker=ann&format=mulaw', probe, 400, 'both a format and a rate'],
    ['/verify?speaker=ann', Buffer.alloc(8000, 0x7e), 422, 'describe bare samples with `format`'],
    ['/verify?speaker=zed', probe, 404, '"zed" is not enrolled'],
    ['/enroll?speaker=Zo%EB', probe, 400, 'UTF-8'],
    ['/enroll?speaker=+', probe, 400, 'printable'],
    ['/enroll?speaker=cat', '', 400, 'holds 0 recordings'],
    ['/enroll?speaker=cat', probe.subarray(0, 30_000), 422, 'ends after'],
    [
      '/enroll?speaker=cat',
      formOf(probe, s.encodeWav(mono(new Float32Array(9000)))),
      422,
      'Recording 2: It holds no speech',
    ],
    ['/compare', probe, 400, 'multipart'],
    ['/compare', formOf(...Array(33).fill('x')), 400, 'more than 32 files'],
  ].map(([route, body, status, text]) => ({ route, body, status, text })),
)('refuses $route: $text', async ({ route, body, status, text }) => {
  const answer = await post(route, body);
  expect(answer).toMatchObject({ status, body: { error: { message: expect.stringContaining(text) } } });
  expect(answer.body.error.message).not.toContain(server.speakersPath);
});

test('refuses a form that is cut short or has a text field', async () => {
  const whole = new Response(formOf(first));
  const cut = (await whole.arrayBuffer()).slice(0, 5000);
  expect(await post('/embed', cut, { 'Content-Type': whole.headers.get('Content-Type') })).toMatchObject(
    refused(400),
  );
  const form = formOf(first);
  form.append('falseAcceptRate', '0.001');
  expect((await post('/identify', form)).body.error.message).toMatch(/not a file/);
});

test('every described operation has answered as described, and no other answers', async () => {
  const operations = Object.values(described.paths).flatMap(Object.values);
  expect([...checked].sort()).toEqual(operations.map(({ operationId }) => operationId).sort());
  for (const [path, methods] of Object.entries(described.paths)) {
    const { status, headers } = await fetch(server.url + path, { method: 'PUT' });
    expect([status, headers.get('Allow').toLowerCase().split(', ')]).toEqual([405, Object.keys(methods)]);
  }
  expect(await ask(`${server.url}/speakers/ann`)).toMatchObject(refused(404, 'no-route'));
  expect(server.faults).toEqual([]);
  expect(server.logged).toContainEqual(expect.stringMatching(/^POST \/enroll 200 \d+ ms$/));
  expect(server.logged.join()).not.toMatch(/ann|bob/);
});
