import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { readAll } from '../../src/core/io/files.js';
import { nodeFiles as files } from '../../src/node/files/node-files.js';
import { CLI } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { start, startSonorant, until } from './cluster.js';

function namedPipe(name = 'pipe') {
  const path = join(scratchFolder(), name);
  execFileSync('mkfifo', [path]);
  return path;
}

describeWith(['mkfifo', 'sh'], 'pipes and devices', () => {
  it('are told from files, and refused if they have no writer or no end', () => {
    const pipe = namedPipe();
    expect([files.stat(pipe).kind, files.stat('/dev/zero').kind]).toEqual(['special', 'special']);
    expect(() => files.open(pipe)).toThrow(/named pipe, and nothing is writing to it/);
    expect(() => files.open('/dev/zero')).toThrow(/This is a device/);
    expect(files.open('/dev/null').size).toBe(0);
  });

  it('are read to the end, across a pause longer than the wait for a writer', () => {
    const pipe = namedPipe();
    start('sh', ['-c', '{ head -c 200000 /dev/zero; sleep 1.2; printf a; } > "$1"', 'sh', pipe]);
    const bytes = readAll(files.open(pipe));
    expect([bytes.length, bytes.at(-1)]).toEqual([200_001, 97]);
  });

  it('bring audio to a command', () => {
    const path = join(scratchFolder(), 'a.wav');
    writeFileSync(path, encodeWav({ sampleRate: 8000, channels: [new Float32Array(1234).fill(0.1)] }));
    const script = 'cat "$1" | "$2" "$3" info /dev/stdin --json';
    expect(JSON.parse(execFileSync('sh', ['-c', script, 'sh', path, process.execPath, CLI])).samples).toBe(
      1234,
    );
  });

  it('let SIGTERM end a command that waits for a silent writer', async () => {
    const pipe = namedPipe('corpus.csv');
    const child = startSonorant(['features', pipe, '--preset', 'speaker', '--out', `${pipe}.store`]);
    let writer;
    await until(() => {
      try {
        // This fails until the pipe has a reader.
        return (writer = openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK));
      } catch {
        return false;
      }
    });
    expect((await child.stop('SIGTERM')).status).not.toBe(0);
    closeSync(writer);
  });
});
