import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, vi } from 'vitest';
import { cachedHubFile, hubCachePath } from '../../src/node/hub-cache.js';
import { describeOnnx } from '../../src/numeric/onnx/describe.js';
import { CLI } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { attempt, succeed } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';

const folder = scratchFolder();
const bytes = Buffer.alloc(300_000, 'weights');
const sha256 = createHash('sha256').update(bytes).digest('hex');
const file = {
  repository: 'some/model',
  path: 'onnx/model.onnx',
  revision: 'abc123',
  size: bytes.length,
  sha256,
  alternative: 'Give a file.',
};

let [server, endpoint, answer, requests, homes] = [undefined, '', undefined, [], 0];
beforeAll(async () => {
  server = createServer((request, response) => {
    requests.push({ url: request.url, token: request.headers.authorization });
    answer(response, request);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  endpoint = `http://127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close());
beforeEach(() => {
  [answer, requests] = [(response) => response.end(bytes), []];
  const home = join(folder, `home-${homes++}`);
  for (const [name, value] of Object.entries({
    HF_HOME: home,
    HF_ENDPOINT: endpoint,
    HF_HUB_CACHE: '',
    HF_TOKEN: '',
    HF_HUB_OFFLINE: '',
  }))
    vi.stubEnv(name, value);
});
afterEach(() => vi.unstubAllEnvs());

it("downloads a pinned revision once, with progress, into Hugging Face's layout", async () => {
  vi.stubEnv('HF_TOKEN', 'secret');
  const events = [];
  expect(bytes.equals(await cachedHubFile(file, { onEvent: (event) => events.push(event) }))).toBe(true);
  expect(events.findLast(({ type }) => type === 'progress')).toMatchObject({ done: 300_000, total: 300_000 });
  expect(
    readFileSync(
      join(process.env.HF_HOME, 'hub/models--some--model/snapshots/abc123/onnx/model.onnx'),
    ).equals(bytes),
  ).toBe(true);
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  expect(bytes.equals(await cachedHubFile(file, {}))).toBe(true);
  expect(requests).toEqual([{ url: '/some/model/resolve/abc123/onnx/model.onnx', token: 'Bearer secret' }]);
});

it('asks for nothing when offline', async () => {
  vi.stubEnv('HF_HUB_OFFLINE', 'true');
  await expect(cachedHubFile(file, {})).rejects.toThrow(/not in the cache.*HF_HUB_OFFLINE.*Give a file/);
  expect(requests).toEqual([]);
});

it.each([
  [
    'cut short',
    (response) =>
      response
        .writeHead(200, { 'content-length': bytes.length })
        .write(bytes.subarray(0, 1000), () => setTimeout(() => response.destroy(), 50)),
    /stopped after 1\.0 kB of 300\.0 kB/,
  ],
  ['ended early', (response) => response.end(bytes.subarray(0, 2000)), /stopped after 2\.0 kB/],
  ['altered', (response) => response.end(Buffer.alloc(bytes.length)), /does not match its checksum/],
  ['too long', (response) => response.end(Buffer.concat([bytes, bytes])), /more than the file's/],
  ['forbidden', (response) => response.writeHead(403).end(), /status 403/],
  ['dropped', (response) => response.destroy(), /download failed/],
])('keeps nothing of a download that is %s, and can try again', async (_, fault, message) => {
  answer = fault;
  await expect(cachedHubFile(file, {})).rejects.toMatchObject({
    code: 'io',
    problem: expect.stringMatching(message),
    remedy: 'Give a file.',
  });
  expect(existsSync(hubCachePath(file))).toBe(false);
  answer = (response, { url }) =>
    url === '/blob' ? response.end(bytes) : response.writeHead(302, { location: '/blob' }).end();
  expect(bytes.equals(await cachedHubFile(file, {}))).toBe(true);
});

it('replaces a damaged copy, and says so', async () => {
  await cachedHubFile(file, {});
  writeFileSync(hubCachePath(file), Buffer.alloc(bytes.length));
  const warnings = [];
  await cachedHubFile(file, { onEvent: (event) => event.type === 'warning' && warnings.push(event.message) });
  expect(warnings).toEqual([expect.stringMatching(/does not match its checksum/)]);
  expect(readFileSync(hubCachePath(file)).equals(bytes)).toBe(true);
});

it('serves two processes that download at once', async () => {
  const waiting = [];
  answer = (response) => waiting.push(response) === 2 && waiting.forEach((one) => one.end(bytes));
  const module = (name) => JSON.stringify(new URL(`../../dist/node/${name}.js`, import.meta.url).href);
  const script = `import ${module('install')}; import { cachedHubFile } from ${module('hub-cache')};
    console.log((await cachedHubFile(${JSON.stringify(file)}, { onEvent: ({ type }) => type === 'warning' && process.exit(1) })).length);`;
  const download = () => succeed(process.execPath, ['--input-type=module', '-e', script]);
  expect(await Promise.all([download(), download()])).toEqual(['300000\n', '300000\n']);
  expect(readdirSync(dirname(hubCachePath(file)))).toEqual(['model.onnx']);
  expect(readFileSync(hubCachePath(file)).equals(bytes)).toBe(true);
});

it('names --encoder when the default encoder cannot be had', async () => {
  answer = (response) => response.writeHead(403).end();
  const { failed, stderr } = await attempt(
    process.execPath,
    [CLI, 'compare', 'a.wav', 'b.wav', '--model', 'neural'],
    { cwd: folder },
  );
  expect([failed, stderr]).toEqual([true, expect.stringMatching(/campplus.*status 403.*--encoder\.\n$/)]);
});

// The test data stands for a machine that is set up for CI, and so may download.
describeWith(['shared'], 'the real hub', () => {
  it('gives the pinned segmentation model', async () => {
    const home = process.env.HF_HOME;
    vi.unstubAllEnvs();
    vi.stubEnv('HF_HUB_CACHE', home);
    const segmenter = {
      repository: 'onnx-community/pyannote-segmentation-3.0',
      path: 'onnx/model.onnx',
      revision: '733a93b6473d019a773298e08cefa686894b1854',
      size: 5_986_908,
      sha256: '057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25',
      alternative: '',
    };
    expect(describeOnnx(await cachedHubFile(segmenter, {}), 'model').inputs).toMatchObject([
      { name: 'input_values' },
    ]);
  });
});
