import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

/** Runs a command, sampling the memory that Linux could not page out to a file. */
export async function peakMegabytes(args: string[]): Promise<number> {
  const child = spawn(process.execPath, [CLI, ...args], { stdio: ['ignore', 'ignore', 'pipe'] });
  let peak = 0;
  let said = '';
  child.stderr.on('data', (chunk) => (said = `${said}${chunk}`.slice(-500)));
  const timer = setInterval(() => {
    const kibibytes = /RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1];
    peak = Math.max(peak, Number(kibibytes ?? 0) * 1024e-6);
  }, 10);
  const [status] = await once(child, 'exit');
  clearInterval(timer);
  if (status !== 0) throw new Error(`sonorant ${args.join(' ')} exited with ${status}: ${said}`);
  return peak;
}
