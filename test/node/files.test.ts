import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeAll } from '../../src/core/io/files.js';
import { encodeUtf8 } from '../../src/core/text/text.js';
import { saveJson } from '../../src/core/io/json-file.js';
import { saveModel } from '../../src/models/model-file.js';
import { cachedRecord } from '../../src/store/cache/record-cache.js';
import { nodeFiles as files } from '../../src/node/files/node-files.js';
import { scratchFolder } from '../support/scratch.js';

const output = (path, text) => writeAll(files.createOutput(path), [encodeUtf8(text)]);

describe('reading', () => {
  it.each(['open', 'map'])('by %s gives ranges, and refuses one past the end', (how) => {
    const path = join(scratchFolder(), 'file');
    writeFileSync(path, Uint8Array.of(1, 2, 3, 4));
    const source = files[how](path);
    expect([...source.read(1, 2)]).toEqual([2, 3]);
    expect(() => source.read(1, 2 ** 40)).toThrow(/ends after 4 bytes/);
    source.close();
  });

  it('names a missing file and a folder', () => {
    const folder = scratchFolder();
    expect(() => files.open(join(folder, 'absent'))).toThrow(/absent: There is no such file/);
    expect(() => files.open(folder)).toThrow(/is a folder/);
  });
});

describe('outputs', () => {
  it("replace our own file, but not a user's, nor ours once edited", () => {
    const path = join(scratchFolder(), 'new', 'scores.txt');
    output(path, 'first');
    output(path, 'second');
    expect(readFileSync(path, 'utf8')).toBe('second');
    writeFileSync(path, 'edited');
    expect(() => output(path, 'third')).toThrow(/will not be replaced/);
    expect(readFileSync(path, 'utf8')).toBe('edited');
  });

  it('keep the old file, and nothing else, when writing fails', () => {
    const folder = scratchFolder();
    output(join(folder, 'a'), 'old');
    function* failing() {
      yield new Uint8Array(1 << 20);
      throw new Error('planted');
    }
    expect(() => writeAll(files.createOutput(join(folder, 'a')), failing())).toThrow('planted');
    expect(readFileSync(join(folder, 'a'), 'utf8')).toBe('old');
    expect(readdirSync(folder).sort()).toEqual(['.sonorant-outputs', 'a']);
  });

  it('are private from their first byte when asked, and keep the mode of what they replace', () => {
    const folder = scratchFolder();
    const modeOf = (name) => statSync(join(folder, name)).mode & 0o777;
    const sink = files.createOutput(join(folder, 'voices'), { private: true });
    expect(
      readdirSync(folder)
        .filter((name) => name.includes('partial'))
        .map(modeOf),
    ).toEqual([0o600]);
    writeAll(sink, [encodeUtf8('first')]);
    expect(modeOf('voices')).toBe(0o600);
    output(join(folder, 'voices'), 'second');
    expect(modeOf('voices')).toBe(0o600);
    // More than the usual umask lets through.
    chmodSync(join(folder, 'voices'), 0o664);
    writeAll(files.createOutput(join(folder, 'voices'), { private: true }), [encodeUtf8('third')]);
    expect(modeOf('voices')).toBe(0o664);
    output(join(folder, 'scores'), 'public');
    writeFileSync(join(folder, 'usual'), '');
    expect(modeOf('scores')).toBe(modeOf('usual'));
  });

  it('write through a link', () => {
    const folder = scratchFolder();
    output(join(folder, 'real'), 'old');
    symlinkSync('real', join(folder, 'link'));
    output(join(folder, 'link'), 'new');
    expect([
      lstatSync(join(folder, 'link')).isSymbolicLink(),
      readFileSync(join(folder, 'real'), 'utf8'),
    ]).toEqual([true, 'new']);
  });
});

describe('a link to nothing yet', () => {
  it('is written through, as a file or a folder, and stays a link', () => {
    const folder = scratchFolder();
    symlinkSync('middle', join(folder, 'link'));
    symlinkSync('real', join(folder, 'middle'));
    symlinkSync('real-folder', join(folder, 'linked-folder'));
    output(join(folder, 'link'), 'one');
    output(join(folder, 'linked-folder', 'inner', 'a'), 'two');
    const read = (name) => readFileSync(join(folder, name), 'utf8');
    expect([read('real'), read('real-folder/inner/a')]).toEqual(['one', 'two']);
    for (const name of ['link', 'middle', 'linked-folder'])
      expect(lstatSync(join(folder, name)).isSymbolicLink()).toBe(true);
  });

  it('is refused if it leads into a missing folder, or to itself', () => {
    const folder = scratchFolder();
    symlinkSync('unmounted/real', join(folder, 'link'));
    symlinkSync('loop', join(folder, 'loop'));
    expect(() => output(join(folder, 'link'), 'x')).toThrow(/link to .*real, whose folder does not exist/);
    expect(() => files.lock(join(folder, 'link'))).toThrow(/whose folder does not exist/);
    expect(() => output(join(folder, 'loop'), 'x')).toThrow(/links form a loop/);
    expect(readdirSync(folder).sort()).toEqual(['link', 'loop']);
  });
});

it.each([
  ['a model', (path, extra) => saveModel(path, { kind: 'mine', extra })],
  ['JSON', (path, extra) => saveJson(path, { name: 'mine', version: 1 }, { extra })],
  ['a checkpoint', (path, extra) => cachedRecord(path, 'key').save({ extra })],
])('leaves no lock or partial file when %s cannot be encoded', (_, save) => {
  const folder = scratchFolder();
  expect(() => save(join(folder, 'out'), 1n)).toThrow(/BigInt/);
  expect(readdirSync(folder, { recursive: true }).filter((name) => /lock|partial/.test(name))).toEqual([]);
  save(join(folder, 'out'), 1);
});

describe('locks', () => {
  it('refuse a second writer until the first releases', () => {
    const folder = scratchFolder();
    const release = files.lock(folder);
    expect(() => files.lock(folder)).toThrow(new RegExp(`Process ${process.pid} .* is writing here`));
    release();
    files.lock(folder)();
    expect(readdirSync(folder)).toEqual([]);
  });

  it('are not blocked by a killed writer', async () => {
    const folder = scratchFolder();
    const module = new URL('../../dist/node/files/lock.js', import.meta.url).href;
    const script = `import('${module}').then((m) => { m.lockFolder(process.argv[1]); console.log('held'); setInterval(() => {}, 1000); })`;
    const child = spawn(process.execPath, ['-e', script, folder]);
    await once(child.stdout, 'data');
    expect(() => files.lock(folder)).toThrow(/is writing here/);
    child.kill('SIGKILL');
    await once(child, 'exit');
    files.lock(folder)();
    expect(readdirSync(folder)).toEqual([]);
  });
});
