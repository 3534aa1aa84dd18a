import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { linkCheckout, succeed } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';

const TASKS = `
import { isMainThread } from 'node:worker_threads';
import { defineTask } from 'sonorant/core';

export const double = defineTask(import.meta.url, 'double', async ({ values }) => ({
  values: values.map((value) => 2 * value),
  isMainThread,
}));
export const misnamed = defineTask(import.meta.url, 'other', () => 0);
`;

const PROGRAM = `
import { inlineExecutor, threadExecutor } from 'sonorant/core';
import { double, misnamed } from './tasks.mjs';

const threads = threadExecutor(2);
const results = [];
for (const executor of [inlineExecutor, threads]) {
  const { values, isMainThread } = await executor.run(double, { values: Float32Array.of(1, -2.5) });
  results.push([values.constructor.name, ...values, isMainThread]);
}
results.push(await threads.run(misnamed, {}).catch(({ code, problem }) => [code, problem]));
await threads.close();
console.log(JSON.stringify(results));
`;

test("a user's task gives the same result inline and on a thread, where it is found by its name", async () => {
  const cwd = scratchFolder();
  linkCheckout(cwd);
  writeFileSync(join(cwd, 'tasks.mjs'), TASKS);
  writeFileSync(join(cwd, 'program.mjs'), PROGRAM);
  expect(JSON.parse(await succeed(process.execPath, ['program.mjs'], { cwd }))).toEqual([
    ['Float32Array', 2, -5, true],
    ['Float32Array', 2, -5, false],
    ['bad-option', 'The module has no export named "other".'],
  ]);
});
