// The file under a gallery: crashes, rivals, erasure and damage.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { claimOutput } from '../../../src/node/files/output-ledger.js';
import * as s from '../../../src/node/index.js';
import { HEADER_BYTES } from '../../../src/speakers/gallery/log.js';
import { enrollHeard } from '../../../src/speakers/recogniser/enroll.js';
import { scratchFolder } from '../../support/scratch.js';
import { crowd, model, namesIn, newPath, open, person, tracesOf } from './people.js';
import { heard } from './planted.js';

it('holds what a list would after any changes, through either of two handles', async () => {
  const name = fc.constantFrom('a', 'b', 'c', 'd"\n\u{1F600}\ud800', 'x'.repeat(400));
  const step = fc.tuple(fc.constantFrom('put', 'put', 'rename', 'remove'), name, name, fc.nat(1));
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 20 }), async (steps) => {
      const path = newPath();
      const handles = [await open(path), await open(path)];
      const list = [];
      for (const [take, [method, one, other, handle]] of steps.entries()) {
        const [at, taken] = [one, other].map((wanted) => list.findIndex(({ name }) => name === wanted));
        if (method === 'put') {
          const speaker = person(one, take);
          await handles[handle].put([speaker]);
          list[at < 0 ? list.length : at] = speaker;
        } else if (at < 0) {
          await expect(handles[handle].remove(one)).rejects.toMatchObject({ reason: 'unknown-speaker' });
        } else if (method === 'remove') {
          await handles[handle].remove(list.splice(at, 1)[0].name);
        } else if (taken >= 0 && taken !== at) {
          await expect(handles[handle].rename(one, other)).rejects.toMatchObject({ reason: 'name-taken' });
        } else {
          await handles[handle].rename(one, other);
          list[at] = { ...list[at], name: other };
        }
        expect(await handles[1 - handle].list()).toEqual(
          list.map(({ name }) => ({ name, recordings: 1, speechSeconds: 4 })),
        );
      }
      if (existsSync(path)) expect(s.loadSpeakers(readFileSync(path))).toEqual(list);
    }),
    { numRuns: 6 },
  );
});

it("leaves nothing of a removed person, not even in another's warning", async () => {
  const path = newPath();
  const gallery = await open(path);
  await gallery.put(crowd(20));
  await gallery.enrollHeard('Zebedee', [heard(50, 0)]);
  const first = await gallery.get('Zebedee');
  await gallery.enrollHeard('Zebedee', [heard(50, 1)]);
  const twin = await gallery.enrollHeard('twin', [heard(50, 2)]);
  expect(twin.warnings).toEqual([expect.stringContaining('sounds like "Zebedee"')]);
  const last = await gallery.get('Zebedee');
  const { ino } = statSync(path);
  expect(tracesOf(last, path)).toHaveLength(9);

  await gallery.remove('Zebedee');
  expect([...tracesOf(first, path), ...tracesOf(last, path)]).toEqual([]);
  expect(statSync(path).ino).toBe(ino);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(readdirSync(dirname(path))).toEqual(['speakers.safetensors']);
  expect(namesIn(path)).toHaveLength(21);
});

it('nor does a list that is saved without them', () => {
  const others = [...crowd(20), person('Zebedee', 50, [0, 1])];
  const twin = enrollHeard(model, 'twin', [heard(50, 2)], { others });
  expect(twin.warnings).toEqual([expect.stringContaining('sounds like "Zebedee"')]);
  const bytes = s.encodeSpeakers([twin]);
  expect(Buffer.from(bytes).includes('Zebedee')).toBe(false);
  expect(s.loadSpeakers(bytes)).toEqual([s.decodeSpeaker(s.encodeSpeaker(twin))]);
});

it('stays within twice the size of its speakers', async () => {
  const path = newPath();
  const gallery = await open(path);
  await gallery.put(crowd(4));
  const { size } = statSync(path);
  for (let take = 1; take < 20; take++) {
    await gallery.enrollHeard('v1', [heard(1, take)], { replace: true });
    expect(statSync(path).size).toBeLessThan(2.05 * size);
  }
  expect(namesIn(path)).toEqual(['v0', 'v1', 'v2', 'v3']);
});

it('counts a change only once it is whole, and finishes the erasing of a killed writer', async () => {
  const path = newPath();
  const gallery = await open(path);
  const before = crowd(6);
  await gallery.put(before);
  const old = readFileSync(path);
  await gallery.put([person('v2', 70), person('new', 71)]);
  const tail = readFileSync(path).subarray(old.length);

  const zeroed = Buffer.from(tail).fill(0, tail.length - 100);
  for (const torn of [
    zeroed,
    ...[1, 24, 200, tail.length >> 1, tail.length - 1].map((end) => tail.subarray(0, end)),
  ]) {
    writeFileSync(path, Buffer.concat([old, torn]));
    expect(s.loadSpeakers(path)).toEqual(before);
    await gallery.remove('v5');
    expect(namesIn(path)).toEqual(['v0', 'v1', 'v2', 'v3', 'v4']);
    expect(tracesOf(person('nameless', 70), path)).toEqual([]);
  }

  writeFileSync(path, Buffer.concat([old, tail]));
  expect(await gallery.get('v2')).toEqual(person('v2', 70));
  await gallery.remove('v2');
  expect(tracesOf(before[2], path)).toEqual([]);
});

it('erases someone whose removal was killed, although a second removal finds nobody', async () => {
  const path = newPath();
  const gallery = await open(path);
  const before = crowd(6);
  await gallery.put(before);
  const old = readFileSync(path);
  await gallery.remove('v2');
  writeFileSync(path, Buffer.concat([old, readFileSync(path).subarray(old.length)]));
  // What a killed compaction or migration leaves.
  const claim = claimOutput(path);
  writeFileSync(claim.partial, old);
  claim.release();

  await expect((await open(path)).remove('v2')).rejects.toMatchObject({ reason: 'unknown-speaker' });
  expect(tracesOf(before[2], path)).toEqual([]);
});

it('leaves nothing of a removed recording, or of a former name', async () => {
  const path = newPath();
  const gallery = await open(path);
  const before = person('Zebedee', 50, [0, 1]);
  await gallery.put([...crowd(8), before]);
  await gallery.rename('Zebedee', 'Zed');
  await gallery.removeRecording('Zed', before.recordings[0].fingerprint);
  expect(await gallery.get('Zed')).toEqual(person('Zed', 50, [1]));
  expect(tracesOf({ ...before, recordings: before.recordings.slice(0, 1) }, path)).toEqual([]);
  await expect(gallery.removeRecording('Zed', 'none')).rejects.toThrow(/no such recording/);
  await expect(gallery.removeRecording('Zed', before.recordings[1].fingerprint)).rejects.toThrow(
    /only recording/,
  );
});

it('opens a copy whose header was read before later changes', async () => {
  const path = newPath();
  const gallery = await open(path);
  await gallery.put(crowd(9));
  const header = readFileSync(path).subarray(0, HEADER_BYTES);
  await gallery.put([person('brief', 20)]);
  await gallery.remove('brief');
  await gallery.rename('v0', 'first');
  const copy = Buffer.concat([header, readFileSync(path).subarray(HEADER_BYTES)]);
  expect(s.loadSpeakers(copy)).toEqual(s.loadSpeakers(path));
});

it('refuses any changed byte and any cut, and lets a damaged speaker be removed', async () => {
  const path = newPath();
  const gallery = await open(path);
  await gallery.put(crowd(3));
  const whole = readFileSync(path);
  for (let at = 8; at < whole.length; at += 13) {
    const changed = Buffer.from(whole);
    changed[at] ^= 0x10;
    for (const bytes of [changed, whole.subarray(0, at)])
      expect(() => s.loadSpeakers(bytes)).toThrow(s.SonorantError);
  }
  writeFileSync(path, Buffer.from(whole).fill(1, whole.length - 9));
  expect(() => s.loadSpeakers(path)).toThrow(/speakers\.safetensors: The data of "v2" do not match/);
  await gallery.remove('v2');
  expect(namesIn(path)).toEqual(['v0', 'v1']);

  writeFileSync(path, whole);
  const other = await open(path);
  await gallery.put([person('v9', 9)]);
  const sound = readFileSync(path);
  writeFileSync(path, sound.toString('latin1').replace('"v9"', '"v8"'), 'latin1');
  await expect(other.count()).rejects.toMatchObject({ code: 'bad-file' });
  writeFileSync(path, sound);
  expect(await other.count()).toBe(4);
});

it('follows a file that is saved over, restored or made read-only', async () => {
  const path = newPath();
  const gallery = await open(path);
  await gallery.put(crowd(2));
  const backup = readFileSync(path);
  s.saveSpeakers(path, [person('solo', 9)]);
  await gallery.put(crowd(3));
  expect(await gallery.count()).toBe(4);
  writeFileSync(path, backup);
  chmodSync(path, 0o400);
  await gallery.rename('v1', 'second');
  expect(namesIn(path)).toEqual(['v0', 'second']);
});

it('loses nothing that two writers acknowledged, read meanwhile and then killed', async () => {
  const path = newPath();
  const modelPath = join(scratchFolder(), 'model.safetensors');
  s.saveModel(modelPath, model);
  const reader = await open(path);
  const acknowledged = [];
  const script = fileURLToPath(new URL('writer.js', import.meta.url));
  const counts = [0, 0];
  const writers = [1000, 2000].map((first) =>
    spawn(process.execPath, [script, path, modelPath, String(first)], {
      stdio: ['ignore', 'pipe', 'inherit'],
    }),
  );
  await Promise.all(
    writers.map(async (writer, i) => {
      const ended = once(writer, 'exit');
      try {
        for await (const line of createInterface({ input: writer.stdout })) {
          acknowledged.push(Number(line));
          expect(namesIn(path)).toContain(`v${line}`);
          expect((await reader.identifyHeard(heard(Number(line), 0), { top: 1 })).ranking[0].speaker).toBe(
            `v${line}`,
          );
          if (++counts[i] >= 8) writer.kill('SIGKILL');
        }
      } finally {
        writer.kill('SIGKILL');
      }
      expect((await ended)[1]).toBe('SIGKILL');
    }),
  );
  await reader.put([person('after', 1)]);
  const kept = (await reader.get('shared')).recordings.map(({ fingerprint }) => fingerprint);
  expect(kept).toEqual(
    expect.arrayContaining(acknowledged.map((voice) => person('x', voice, [1]).recordings[0].fingerprint)),
  );
  expect(namesIn(path)).toEqual(expect.arrayContaining(acknowledged.map((voice) => `v${voice}`)));
});
