import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import { expect, it } from 'vitest';
import { fingerprint } from '../../src/core/fingerprint.js';
import { writeSyntheticCorpus } from '../../src/index.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { start, startRedis, startSonorant, startWorker, until } from './cluster.js';

const SCRIPT = fileURLToPath(new URL('every-model.js', import.meta.url));
const WATCH = new URL('watch-writes.js', import.meta.url).href;
const STORES = ['features', 'pairs', 'statistics'];
const MODELS = [
  'kmeans',
  'gmm',
  'map',
  'full-gmm',
  'ppca',
  'ivector',
  'isv',
  'jfa',
  'wide-ivector',
  'plda',
  'subspace-plda',
];

/** A digest of every file but the checkpoints. */
function contentsOf(root: string) {
  const names = (readdirSync(root, { recursive: true }) as string[]).filter(
    (name) => !name.startsWith('checkpoints') && statSync(join(root, name)).isFile(),
  );
  return Object.fromEntries(names.map((name) => [name, fingerprint(readFileSync(join(root, name)))]));
}

describeWith(['redis-server'], 'two workers', () => {
  it(
    'give the bytes of threads, though a worker, the coordinator and the server die',
    { timeout: 600_000 },
    async () => {
      const folder = scratchFolder();
      const corpus = writeSyntheticCorpus(folder, { speakers: 6, utterances: 6, sampleRate: 8000 });
      const [onThreads, onQueue] = ['threads', 'queue'].map((name) => join(folder, name));
      const threads = start(process.execPath, [SCRIPT, corpus, onThreads]);
      const server = await startRedis();
      const redis = new Redis(server.url).on('error', () => {});
      const isBusy = async () => (await redis.llen('bull:sonorant:active')) > 0;
      const addWorker = (env = {}) => startWorker(server.url, ['--lease', '3'], { env });
      const coordinate = () => start(process.execPath, [SCRIPT, corpus, onQueue, server.url]);

      // The only worker is killed with a shard half written. NODE_OPTIONS reaches its threads too.
      const doomed = await addWorker({
        NODE_OPTIONS: `--import ${WATCH}`,
        WRITE_LOG: join(scratchFolder(), 'log'),
        SIGNAL_AT_STEP: '2',
      });
      const first = coordinate();
      expect(await Promise.race([doomed.ended, first.ended])).toMatchObject({ status: null });
      expect(readdirSync(join(onQueue, 'features', 'shards'))).toEqual([expect.stringContaining('partial')]);
      const workers = await Promise.all([addWorker(), addWorker()]);
      await first.says(/A worker fell silent/);

      await first.says(/^gmm uses/m);
      await until(isBusy);
      await first.stop();
      expect(readdirSync(onQueue).filter((name) => name.startsWith('.sonorant-queue'))).toHaveLength(1);

      const second = coordinate();
      await second.says(/^jfa uses/m);
      await until(isBusy);
      await server.restart();
      expect(await second.ended).toMatchObject({
        status: 0,
        output: expect.stringMatching(/reused 72 of 72/),
      });
      expect(await threads.ended).toMatchObject({ status: 0 });

      const said = first.output() + second.output();
      expect(
        [...STORES, ...MODELS].filter(
          (name) => !said.includes(`\n${name} uses`) && !said.startsWith(`${name} uses`),
        ),
      ).toEqual([]);
      expect(contentsOf(onQueue)).toEqual(contentsOf(onThreads));
      expect(Object.keys(contentsOf(onQueue))).toEqual(
        expect.arrayContaining(MODELS.map((name) => `${name}.safetensors`)),
      );

      const run = (out: string, ...flags: string[]) =>
        startSonorant(['run', corpus, '--out', join(folder, out), ...flags]).ended;
      expect(await Promise.all([run('a', '--threads', '2'), run('b', '--queue', server.url)])).toMatchObject([
        { status: 0 },
        { status: 0 },
      ]);
      for (const name of ['model.safetensors', 'scores.txt', 'metrics.json'])
        expect(
          readFileSync(join(folder, 'b', name)).equals(readFileSync(join(folder, 'a', name))),
          name,
        ).toBe(true);

      expect(await redis.keys('bull:sonorant:*-[0-9]*')).toEqual([]);
      redis.disconnect();
      for (const worker of workers) expect((await worker.stop('SIGTERM')).output).toMatch(/Completed [1-9]/);
    },
  );
});
