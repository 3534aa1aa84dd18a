// The peak memory of training at 2,048 Gaussians, 60 dimensions and rank 400. Values do not matter to it.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildStatistics, keyedRandom, saveModel } from '../../dist/node/index.js';
import type { BenchCase } from '../harness.js';

const [COMPONENTS, DIMENSIONS, RANK, UTTERANCES, FRAMES] = [2048, 60, 400, 400, 100];
const LIMIT_BYTES = 5e9;
const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const REPORT_PEAK =
  'data:text/javascript,process.on("exit", () => console.log("peak", process.resourceUsage().maxRSS))';

const run: BenchCase = async (scratch) => {
  const random = keyedRandom(0, 'memory benchmark');
  const normal = (rows: number) => ({
    rows,
    cols: DIMENSIONS,
    data: Float64Array.from({ length: rows * DIMENSIONS }, () => random.normal()),
  });
  const means = normal(COMPONENTS);
  const variances = { ...means, data: means.data.map(() => 4) };
  const ubm = {
    kind: 'gmm' as const,
    weights: new Float64Array(COMPONENTS).fill(1 / COMPONENTS),
    means,
    variances,
  };
  const [model, statistics] = ['ubm.safetensors', 'statistics'].map((name) => join(scratch, name));
  saveModel(model, ubm);
  const per = Array.from({ length: UTTERANCES }, (_, u) => ({ start: u * FRAMES, end: (u + 1) * FRAMES }));
  await buildStatistics(normal(UTTERANCES * FRAMES), statistics, { ubm, per, dtype: 'float32' });

  console.log(
    `\n### Two i-vector iterations, ${COMPONENTS} × ${DIMENSIONS}, rank ${RANK}, with checkpoints\n`,
  );
  console.log('| Threads | Peak resident GB, the mapped statistics included |\n|---|---|');
  for (const threads of [16, 1]) {
    const flags = [
      '--ubm',
      model,
      '--rank',
      RANK,
      '--iterations',
      2,
      '--threads',
      threads,
      '--out',
      join(scratch, 'out'),
    ];
    const args = ['--import', REPORT_PEAK, CLI, 'train', 'ivector', statistics, ...flags.map(String)];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    if (status !== 0) throw new Error(stderr);
    const bytes = 1024 * Number(/peak (\d+)/.exec(stdout)?.[1]);
    console.log(
      `| ${threads} | ${(bytes / 1e9).toFixed(2)} (${bytes <= LIMIT_BYTES ? 'meets' : 'MISSES'} 5) |`,
    );
  }
};

export default run;
