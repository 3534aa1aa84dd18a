// Servers that are set up as administrators set them up.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import { expect, it, onTestFinished } from 'vitest';
import { writeSyntheticCorpus } from '../../src/corpus/writers/synthetic-corpus.js';
import { queueExecutor } from '../../src/node/queue/queue-executor.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { freePort, startRedis, startSonorant, startWorker, until } from './cluster.js';
import * as tasks from './tasks.js';

const TASKS = ['--module', fileURLToPath(tasks.echo.module)];
const RULES = ['+@all', '-@dangerous', '+client|setname', '~bull:sonorant:*', '~sonorant:*'];

/** A server with a user whose password is a word of the server's own messages. */
async function serverWithUser(rules = RULES) {
  const { port } = await startRedis();
  const admin = new Redis(port, '127.0.0.1');
  onTestFinished(() => admin.disconnect());
  await admin.acl('SETUSER', 'ann', 'on', '>memory', ...rules);
  return { admin, url: `redis://ann:memory@127.0.0.1:${port}` };
}

function open(url, options = {}) {
  const executor = queueExecutor(url, { folder: scratchFolder(), ...options });
  onTestFinished(() => executor.close());
  return executor;
}

function startExtracting(url) {
  const [corpus, out] = [scratchFolder(), join(scratchFolder(), 'store')];
  writeSyntheticCorpus(corpus, { speakers: 1, utterances: 1 });
  return startSonorant(['features', corpus, '--preset', 'kaldi-mfcc', '--out', out, '--queue', url]);
}

describeWith(['redis-server'], 'a queue server', () => {
  it('serves a user without the dangerous commands, and both sides exit', async () => {
    const { url } = await serverWithUser();
    const worker = await startWorker(url);
    const { status, output } = await startExtracting(url).ended;
    expect([status, output]).toEqual([0, expect.stringMatching(/^(?!.*INFO).*Computed 1,/s)]);
    expect(await worker.stop('SIGTERM')).toEqual({
      status: 0,
      output: expect.stringMatching(/^Worker .* serves .*\nCompleted \d tasks?; 0 failed.\n$/),
    });
  });

  it('that takes a right away ends its worker and its run, naming the rules', async () => {
    const { url, admin } = await serverWithUser([...RULES, '-bzpopmin']);
    expect(await startSonorant(['worker', '--queue', url]).ended).toEqual({
      status: 1,
      output: expect.stringMatching(/error: .*NOPERM.*bzpopmin.*\+@all -@dangerous/),
    });
    await admin.acl('SETUSER', 'ann', '-xread');
    await expect(open(url).run(tasks.echo, 1)).rejects.toThrow(/NOPERM.*xread/);
    await admin.acl('SETUSER', 'ann', 'resetkeys', '~other:*');
    await expect(open(url).run(tasks.echo, 1)).rejects.toThrow(/NOPERM.*~bull:sonorant:\*/);
  });

  it('that is full says so in its own words, and its worker idles until there is room', async () => {
    const { url, admin } = await serverWithUser();
    const worker = await startWorker(url, TASKS);
    const executor = open(url);
    expect(await executor.run(tasks.echo, 1)).toBe(1);
    await admin.config('SET', 'maxmemory', '1');
    const full = /OOM command not allowed when used memory > 'maxmemory'\)\. .* raise its maxmemory/;
    await expect(executor.run(tasks.echo, 2)).rejects.toThrow(full);
    expect(await startExtracting(url).ended).toEqual({ status: 1, output: expect.stringMatching(full) });
    await worker.says(full);
    await admin.config('SET', 'maxmemory', '0');
    expect(await executor.run(tasks.echo, 3)).toBe(3);
  });

  it('that becomes a replica is not flooded by its worker, which carries on when it is primary again', async () => {
    const { url, admin } = await serverWithUser();
    const executor = open(url);
    const replicate = async () => admin.replicaof('127.0.0.1', await freePort());
    const worker = await startWorker(url, TASKS);
    await replicate();
    await worker.says(/It is a replica/);
    await expect(executor.run(tasks.echo, 1)).rejects.toThrow(/READONLY.*address of its primary/);
    await admin.config('RESETSTAT');
    await sleep(1000);
    expect(Number(/total_commands_processed:(\d+)/.exec(await admin.info('stats'))[1])).toBeLessThan(200);
    await admin.replicaof('NO', 'ONE');
    expect(await executor.run(tasks.echo, 2)).toBe(2);
  });

  it('in cluster mode is refused, and one that drops keys is warned of', async () => {
    const bus = await freePort();
    const cluster = await startRedis(() => ['--cluster-enabled', 'yes', '--cluster-port', String(bus)]);
    await expect(open(cluster.url).run(tasks.echo, 1)).rejects.toThrow(/cluster mode is not supported/);
    const { url } = await startRedis(() => ['--maxmemory', '100mb', '--maxmemory-policy', 'allkeys-lru']);
    const messages = [];
    open(url, { onEvent: ({ message }) => messages.push(message) })
      .run(tasks.echo, 1)
      .catch(() => {});
    await until(() => messages.length);
    expect(messages[0]).toMatch(/drops keys when it is full.*noeviction/);
  });
});
