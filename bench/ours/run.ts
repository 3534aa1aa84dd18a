import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '../serve.js';

const [cli, eerScript, scratch, train, enroll, test, ...flags] = process.argv.slice(2);
const out = join(scratch, 'ours');
const protocol = [train, '--enroll', enroll, '--test', test];
// The process reports its own peak as it exits.
const reportPeak = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';
let peakBytes = 0;

await serve(
  () =>
    execFileSync(
      process.execPath,
      ['--import', reportPeak, cli, 'run', ...protocol, ...flags, '--threads', '2', '--out', out],
      { stdio: 'pipe' },
    ),
  (printed) => {
    peakBytes = 1024 * Number(printed.toString().trim().split('\n').at(-1));
    const eer = Number(execFileSync('python3', [eerScript, join(out, 'scores.txt'), test]).toString());
    rmSync(out, { recursive: true });
    return [eer];
  },
  () => peakBytes,
);
