import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { printableError } from '../../src/cli/failure.js';
import type { Executor } from '../../src/core/work/executor.js';
import { VERSION } from '../../src/core/version.js';
import { accumulateShard } from '../../src/em/expectation.js';
import { packParcel, readParcel, writeParcel } from '../../src/node/queue/parcel.js';
import { queueExecutor, type QueueOptions } from '../../src/node/queue/queue-executor.js';
import { checkFitness } from '../../src/node/queue/refusals.js';
import { parseServerAddress } from '../../src/node/queue/server-address.js';
import { isCacheFolder } from '../../src/store/cache/cache-folder.js';
import { sonorant } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { freePort, startRedis, startWorker, until } from './cluster.js';
import * as tasks from './tasks.js';

const TASKS = ['--module', fileURLToPath(tasks.echo.module)];
const opened: Executor[] = [];
afterEach(async () => {
  vi.unstubAllEnvs();
  for (const executor of opened.splice(0)) await executor.close();
});

function open(url: string, options: QueueOptions = {}) {
  const folder = scratchFolder();
  const messages: string[] = [];
  const executor = queueExecutor(url, {
    folder,
    onEvent: (event) => 'message' in event && messages.push(event.message),
    ...options,
  });
  opened.push(executor);
  const exchange = () => join(folder, readdirSync(folder)[0]);
  const files = () => readdirSync(exchange()).filter((name) => /\.(input|result|shared)$/.test(name));
  return { executor, folder, messages, exchange, files };
}

function gated() {
  const folder = scratchFolder();
  const [log, gate] = [join(folder, 'log'), join(folder, 'gate')];
  writeFileSync(log, '');
  const starts = () => readFileSync(log, 'utf8').split('\n').length - 1;
  return { log, input: { log, gate }, starts, release: () => writeFileSync(gate, '') };
}

describe('a queue URL', () => {
  it('gives the server, and is shown without its credentials', () => {
    expect(parseServerAddress('rediss://ann:p%40ss@[::1]:7000/2', {})).toMatchObject({
      shown: 'rediss://[::1]:7000/2',
      options: { host: '::1', port: 7000, db: 2, username: 'ann', password: 'p@ss', tls: {} },
    });
    const environment = { SONORANT_QUEUE_PASSWORD: 'a/b', SONORANT_QUEUE_TLS: '1' };
    expect(parseServerAddress('redis://head', environment)).toMatchObject({
      shown: 'rediss://head:6379',
      options: { password: 'a/b', tls: { servername: 'head' } },
    });
  });

  it.each([
    'head',
    'http://:hunter2@head',
    'redis://:hunter2/x@head',
    'redis://:hunter2%@head',
    'redis://head?password=hunter2',
  ])('is refused without being quoted: %s', (url) => {
    expect(() => parseServerAddress(url, {})).toThrow(/not of the form/);
    expect(() => parseServerAddress(url, {})).not.toThrow(/hunter2/);
  });

  it('loses its password when it is typed in the wrong place', () => {
    for (const argument of ['--queu=redis://:hunter2@127.0.0.1', 'redis://:hunter2@127.0.0.1']) {
      const { stderr } = sonorant(['check', argument]);
      expect(stderr).toContain('***@127.0.0.1');
      expect(stderr).not.toContain('hunter2');
    }
    expect(sonorant(['check', 'redis://:my hunter@2@127.0.0.1']).stderr).toMatch(
      /^error: redis:\/+\*\*\*@127/,
    );
    const other = 'redis://head:6379: OOM, on @user_script:1';
    expect(printableError(other)).toBe(other);
  });
});

it('counts no result that has another stamp or was cut short', async () => {
  const path = join(scratchFolder(), 'result');
  await writeParcel(path, packParcel('run-1', new Float64Array(5000).fill(3)));
  expect((await readParcel(path, 'run-1')).value).toEqual(new Float64Array(5000).fill(3));
  await expect(readParcel(path, 'run-2')).rejects.toThrow(/belongs to another task/);
  writeFileSync(path, readFileSync(path).subarray(0, 30_000));
  await expect(readParcel(path, 'run-1')).rejects.toThrow(/cut short/);
});

it('refuses another version, and names the kernels that a mixed cluster has in common', async () => {
  const job = {
    version: VERSION,
    variant: 'avx512',
    architecture: 'x64',
    task: tasks.echo,
    folder: '',
    stamp: '',
    paths: [],
  } as const;
  const card = (architecture: string, ...variants: ('avx2' | 'baseline')[]) => ({
    threads: 1,
    architecture,
    variants,
  });
  const own = card('x64', 'avx2', 'baseline');
  const among =
    (...others: (typeof own)[]) =>
    () =>
      Promise.resolve(others);
  await expect(checkFitness({ ...job, version: '9.0.0' }, own, among())).rejects.toThrow(/from 9\.0\.0/);
  await expect(checkFitness(job, own, among())).rejects.toThrow('SONORANT_KERNELS=avx2');
  await expect(checkFitness(job, own, among(card('x64', 'baseline')))).rejects.toThrow('KERNELS=baseline');
  await expect(checkFitness(job, own, among(card('arm64', 'baseline')))).rejects.toThrow('KERNELS=wasm');
  await expect(checkFitness({ ...job, variant: 'avx2' }, own, among())).resolves.toBeUndefined();
});

it('says at once that there is no server', async () => {
  const { executor } = open(`redis://:hunter2@127.0.0.1:${await freePort()}`);
  await expect(executor.run(tasks.echo, 1)).rejects.toThrow(
    /^redis:\/\/127[\d.:]+ The queue server cannot be reached/,
  );
});

describeWith(['redis-server'], 'a queue with a worker', () => {
  let url: string;
  const workerFolder = scratchFolder();
  beforeAll(async () => {
    ({ url } = await startRedis());
    await startWorker(url, TASKS, { cwd: workerFolder });
  });

  it('writes a shared array once, and leaves no job or file behind', async () => {
    const { executor, folder, exchange, files } = open(url);
    const shared = executor.share(new Float64Array(20_000).fill(1));
    for (const start of [0, 3000, 9000]) await executor.run(tasks.echo, shared.subarray(start));
    await expect(executor.run(tasks.fail, 0)).rejects.toThrow();
    expect(files()).toEqual(['0.shared']);
    expect(isCacheFolder(exchange())).toBe(true);
    await executor.close();
    expect(readdirSync(folder)).toEqual([]);
    const redis = new Redis(url);
    expect(await redis.keys('bull:sonorant:*-[0-9]*')).toEqual([]);
    redis.disconnect();
  });

  it('serves two runs at once', async () => {
    const folder = scratchFolder();
    const outputs = [0, 100].map((base) => {
      const { executor } = open(url, { folder });
      return Promise.all([1, 2, 3].map((value) => executor.run(tasks.echo, base + value)));
    });
    expect((await Promise.all(outputs)).flat()).toEqual([1, 2, 3, 101, 102, 103]);
  });

  it('tries a task three times, then fails with its own error', async () => {
    const { executor } = open(url);
    expect(await executor.run(tasks.failAtFirst, { log: gated().log, failures: 2 })).toBe(3);
    await expect(executor.run(tasks.failAtFirst, { log: gated().log, failures: 9 })).rejects.toMatchObject({
      name: 'RangeError',
      message: 'planted 3',
    });
  });

  it('loads no module that the worker was not given, wherever its address is', async () => {
    const { executor } = open(url);
    const [module, mark] = ['other.mjs', 'loaded'].map((name) => join(workerFolder, name));
    writeFileSync(module, `(await import('node:fs')).writeFileSync(${JSON.stringify(mark)}, '');`);
    const refusal = /Start every worker with --module/;
    await expect(executor.run({ ...tasks.echo, module }, 0)).rejects.toThrow(refusal);
    await expect(executor.run(accumulateShard, { steps: { module, name: 'x' } } as never)).rejects.toThrow(
      refusal,
    );
    await expect(executor.run({ ...tasks.echo, module: 'sonorant:cli/main' }, 0)).rejects.toThrow(refusal);
    expect(existsSync(mark)).toBe(false);
  });

  it("runs a corpus's commands only with leave", () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, 'data'));
    writeFileSync(join(folder, 'data', 'wav.scp'), 'a touch ran |\n');
    const args = ['features', 'data', '--allow-commands', '--preset', 'kaldi-mfcc', '--out', 'store'];
    const { stderr } = sonorant([...args, '--queue', url], { cwd: folder });
    expect(stderr).toContain('Start every worker with --allow-commands');
    expect(readdirSync(folder, { recursive: true })).not.toContain('ran');
  });

  // Each process sees its own threads under this path, as each machine sees its own disk.
  it.runIf(process.platform === 'linux')('names a path that the worker cannot see', async () => {
    const path = `/proc/self/task/${process.pid}`;
    await expect(open(url).executor.run(tasks.echo, { items: [{ path }] })).rejects.toThrow(
      `It cannot see ${path}, so that is not on a file system that the machines share.`,
    );
    const folder = join(scratchFolder(), 'local');
    symlinkSync(`${path}/root${scratchFolder()}`, folder);
    await expect(open(url, { folder }).executor.run(tasks.echo, 0)).rejects.toThrow(/cannot see .*`folder`/);
  });

  it('stops waiting for a running task when cancelled', async () => {
    const { executor, files } = open(url);
    const { input, starts, release } = gated();
    const controller = new AbortController();
    const running = executor.run(tasks.waitFor, input, controller.signal);
    await until(starts);
    controller.abort();
    await expect(running).rejects.toMatchObject({ code: 'cancelled' });
    release();
    expect(await executor.run(tasks.echo, 1)).toBe(1);
    expect(files()).toEqual([]);
  });
});

describeWith(['redis-server'], 'a queue in trouble', () => {
  it('says that it has no worker, and that it has lost its server', async () => {
    const redis = await startRedis();
    const { executor, messages } = open(redis.url, { wait: 1.5 });
    await expect(executor.run(tasks.echo, 1)).rejects.toThrow(/No worker came.*sonorant worker --queue/);
    await redis.stop();
    await expect(executor.run(tasks.echo, 1)).rejects.toThrow(/server has not answered/);
    expect(messages).toEqual([expect.stringMatching(/has no worker/), expect.stringMatching(/not answer/)]);
  });

  it('keeps a task that outlasts its lease, and takes it back from a worker that leaves', async () => {
    const { url } = await startRedis();
    const { executor } = open(url);
    const { input, starts, release } = gated();
    const running = executor.run(tasks.waitFor, input);
    const first = await startWorker(url, [...TASKS, '--lease', '2']);
    await until(starts);
    await Promise.all([startWorker(url, TASKS), sleep(3500)]);
    expect(starts()).toBe(1);
    expect((await first.stop('SIGTERM')).status).toBe(0);
    release();
    expect(await running).toBe(2);
  });

  it('gives up on a task that kills every worker', async () => {
    const { url } = await startRedis();
    const { log, starts } = gated();
    const running = open(url).executor.run(tasks.killProcess, { log, deaths: 9 });
    const failed = expect(running).rejects.toThrow(/3 workers in turn died.*killProcess/);
    await Promise.all([1, 2, 3, 4].map(() => startWorker(url, [...TASKS, '--lease', '1'])));
    await failed;
    expect(starts()).toBe(3);
  });
});

describeWith(['redis-server', 'openssl'], 'a queue with a password and TLS', () => {
  it('takes them from the URL or the environment, and never shows the password', async () => {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratchFolder(), name));
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test';
    const extra = ['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', cert];
    execFileSync('openssl', [...request.split(' '), ...extra], { stdio: 'pipe' });
    const { port } = await startRedis((port) => [
      ...['--port', '0', '--tls-port', String(port), '--requirepass', 'hunter@2'],
      ...['--tls-cert-file', cert, '--tls-key-file', key, '--tls-ca-cert-file', cert],
    ]);
    const echo = (credentials: string) =>
      open(`rediss://${credentials}127.0.0.1:${port}`).executor.run(tasks.echo, 5);
    await expect(echo(':hunter%402@')).rejects.toThrow(/certificate.*SONORANT_QUEUE_CA/);
    vi.stubEnv('SONORANT_QUEUE_CA', cert)
      .stubEnv('SONORANT_QUEUE_CERT', cert)
      .stubEnv('SONORANT_QUEUE_KEY', key);
    await expect(echo('')).rejects.toThrow(/wants a password/);
    await expect(echo(':hunter3@')).rejects.toThrow(/^(?!.*hunter).*refused the user or password/);
    const env = { SONORANT_QUEUE_PASSWORD: 'hunter@2', SONORANT_QUEUE_TLS: '1' };
    const worker = await startWorker(`redis://127.0.0.1:${port}`, TASKS, { env });
    expect(await echo(':hunter%402@')).toBe(5);
    expect((await worker.stop('SIGINT')).output).toMatch(/^(?!.*hunter).*Completed 1 task/s);
  });
});
