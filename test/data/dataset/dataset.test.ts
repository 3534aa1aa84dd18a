import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { getMany } from '../../../src/data/dataset/dataset.js';

const rows = Array.from({ length: 20 }, (_, i) => 19 - i);

/** The most items that were under way at once, each waiting for `wait`. */
async function mostAtOnce(wait) {
  let [open, most] = [0, 0];
  async function get(row) {
    most = Math.max(most, ++open);
    await wait();
    open--;
    return row;
  }
  expect(await getMany({ length: 20, get: (row) => (row > 17 ? row : get(row)) }, rows, 0)).toEqual(rows);
  return most;
}

test('items load one at a time, unless they wait for something', async () => {
  expect(await mostAtOnce(() => Promise.resolve())).toBe(1);
  let release;
  const gate = new Promise((resolve) => (release = resolve));
  let waiting = 0;
  expect(await mostAtOnce(() => (++waiting === 18 && release(), gate))).toBe(18);
});

test('a failure is thrown, and no later one is left unhandled', async () => {
  const get = (row) => {
    if (row === 3) throw new Error('sync');
    return sleep(2).then(() => (row === 19 ? Promise.reject(new Error('first')) : row));
  };
  await expect(getMany({ length: 20, get }, rows, 0)).rejects.toThrow(/first|sync/);
});
