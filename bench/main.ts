// `npm run bench [-- CASE...]`: runs the files of bench/cases/, by default all, and prints Markdown.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { kernelVariant } from '../dist/node/index.js';
import type { BenchCase } from './harness.js';

const cases = readdirSync(new URL('cases', import.meta.url)).map((name) => name.replace(/\.ts$/, ''));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : cases;
const unknown = wanted.filter((name) => !cases.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark named ${unknown.join(' or ')}. Choose from: ${cases.join(', ')}.`);
  process.exit(1);
}

console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}, ${kernelVariant()} kernels.`,
);
for (const name of wanted) {
  const scratch = mkdtempSync(join(tmpdir(), 'sonorant-bench-'));
  try {
    await ((await import(`./cases/${name}.js`)) as { default: BenchCase }).default(scratch);
  } catch (error) {
    console.error(`\n${name} failed: ${(error as Error).message}`);
    process.exitCode = 1;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
