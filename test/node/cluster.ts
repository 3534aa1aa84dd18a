// A Redis server and worker processes of the tests' own, on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI } from '../support/cli.js';
import { afterFile, scratchFolder } from '../support/scratch.js';

interface Options {
  cwd?: string;
  env?: Record<string, string>;
}

export async function until(isSo: () => unknown, explain: () => string = () => String(isSo)) {
  for (const started = Date.now(); !(await isSo()); await sleep(5)) {
    if (Date.now() - started > 100_000) throw new Error(`Gave up waiting: ${explain()}`);
  }
}

export function start(program: string, args: string[], { cwd, env }: Options = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  afterFile(() => child.kill('SIGKILL'));
  let output = '';
  let hasEnded = false;
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const ended = once(child, 'close').then(([status]) => {
    hasEnded = true;
    return { status: status as number | null, output };
  });
  return {
    ended,
    hasEnded: () => hasEnded,
    output: () => output,
    async says(pattern: RegExp) {
      await until(
        () => hasEnded || pattern.test(output),
        () => output,
      );
      if (!pattern.test(output)) throw new Error(`It ended without saying ${pattern}:\n${output}`);
    },
    stop(signal: NodeJS.Signals = 'SIGKILL') {
      child.kill(signal);
      return ended;
    },
  };
}

export const startSonorant = (args: string[], options?: Options) =>
  start(process.execPath, [CLI, ...args], options);

/** A port that nothing listened on a moment ago. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A server that saves nothing, so that a restart loses every job. */
export async function startRedis(extra: (port: number) => string[] = () => []) {
  const port = await freePort();
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', ...extra(port)];
  async function launch() {
    const launched = start('redis-server', args, { cwd: scratchFolder() });
    await launched.says(/Ready to accept connections/);
    return launched;
  }
  let server = await launch();
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    stop: () => server.stop(),
    async restart() {
      await server.stop();
      server = await launch();
    },
  };
}

export async function startWorker(url: string, args: string[] = [], options?: Options) {
  const worker = startSonorant(['worker', '--queue', url, '--threads', '1', ...args], options);
  await worker.says(/serves/);
  return worker;
}
