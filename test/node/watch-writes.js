// Loaded with --import. Logs each rename to WRITE_LOG, and sends the process a signal at one step of its writing.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { WRITE_LOG, SIGNAL_AT_STEP, SIGNAL = 'SIGKILL' } = process.env;
const { openSync, renameSync, writeSync } = fs;
const log = openSync(WRITE_LOG, 'w');
let steps = 0;

function step(line) {
  writeSync(log, `${line}\n`);
  if (++steps === Number(SIGNAL_AT_STEP)) process.kill(process.pid, SIGNAL);
}

fs.writeSync = (descriptor, ...rest) => {
  if (descriptor > 2) step('write');
  return writeSync(descriptor, ...rest);
};
fs.renameSync = (from, to) => {
  step('synced');
  renameSync(from, to);
  step(`renamed ${to}`);
};
syncBuiltinESMExports();
