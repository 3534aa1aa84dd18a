import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { serve } from '../serve.js';

const [eerScript, scratch, train, enroll, test] = process.argv.slice(2);
const out = join(scratch, 'ours');
const cli = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const protocol = [train, '--enroll', enroll, '--test', test];
const model = ['--model', 'ivector', '--components', '256', '--rank', '100', '--no-augment'];
// The process reports its own peak as it exits.
const reportPeak = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';
let peakBytes = 0;

await serve(
  () =>
    execFileSync(
      process.execPath,
      ['--import', reportPeak, cli, 'run', ...protocol, ...model, '--threads', '2', '--out', out],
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
