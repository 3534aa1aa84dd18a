import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { messageOf } from '../../../core/errors.js';
import { counted } from '../../../core/text/text.js';
import type { DeviceOption } from '../../../core/work/work.js';
import { checkBinding } from '../../../server/access.js';
import { DEFAULT_LIMITS, type Limits } from '../../../server/limits.js';
import { backgroundFlag, backgroundOf } from '../../flags/decision-flags.js';
import { addExamples, jsonFlag, wholeNumber } from '../../flags/flags.js';
import { addEncoderFlags, detectorFlag, modelFlag, recogniserOf } from '../../flags/recogniser-flags.js';
import { speakersFlag, type SpeakerFlags } from '../../flags/speaker-flags.js';
import { threadsFlag, withWork } from '../../flags/work-flags.js';
import { printable, printResult, type JsonFlag } from '../../print.js';

interface Flags extends SpeakerFlags, DeviceOption, Limits, JsonFlag {
  readonly host: string;
  readonly port: number;
  readonly token?: string;
  readonly background?: string;
  readonly threads?: number;
  readonly log?: boolean;
}

const HIGHEST_PORT = 65_535;

function portNumber(text: string): number {
  const port = wholeNumber()(text);
  if (port <= HIGHEST_PORT) return port;
  throw new InvalidArgumentError(`Give a port up to ${HIGHEST_PORT}.`);
}

const log = (line: string): void =>
  void process.stderr.write(`${new Date().toISOString()} ${printable(line)}\n`);

/** A second signal has its default effect, and ends the process. */
function stopSignal(): Promise<void> {
  return new Promise((done) => {
    const stop = (): void => (process.off('SIGINT', stop).off('SIGTERM', stop), done());
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}

async function run(flags: Flags): Promise<void> {
  const { host, port, token, threads, maxMegabytes, maxSeconds, maxWaiting, maxLive } = flags;
  checkBinding(host, token);
  const { model, others, device } = await withWork({ threads, device: flags.device }, async (work) => {
    const chosen = await recogniserOf(flags, work);
    return { model: chosen, others: await backgroundOf(flags, chosen, work), device: work.device };
  });
  const { startServer } = await import('../../../server/start-server.js');
  const server = await startServer(model, {
    host,
    port,
    token,
    speakersPath: resolve(flags.speakers),
    others,
    limits: { maxMegabytes, maxSeconds, maxWaiting, maxLive },
    // A neural detector is in the model already.
    opening: { threads, device, detector: model.segmenter ? undefined : flags.detector },
    onFault: (error) => log(`error: ${messageOf(error)}`),
    onAnswer: flags.log ? log : undefined,
  });
  const stopped = stopSignal();
  printResult(flags, { url: server.url, port: server.port }, () => [`Listening on ${server.url}`]);
  await stopped;
  log('Stopping, once the requests under way are answered.');
  const cut = await server.stop();
  if (cut === 0) return;
  log(`error: ${counted(cut, 'request')} did not end in time.`);
  process.exitCode = 1;
}

export function define(command: Command): void {
  command
    .option('--port <n>', 'the port, or 0 for any free one', portNumber, 8080)
    .option('--host <address>', 'the address to listen on; any but loopback needs a token', '127.0.0.1')
    .addOption(
      new Option('--token <text>', 'what clients must send as "Authorization: Bearer"').env('SONORANT_TOKEN'),
    )
    .addOption(speakersFlag())
    .addOption(backgroundFlag())
    .addOption(modelFlag())
    .addOption(detectorFlag())
    .addOption(threadsFlag())
    .option('--log', "print each request's route, status and time")
    .addOption(jsonFlag())
    .action(run);
  const limits = [
    new Option('--max-megabytes <n>', 'the largest body').argParser(wholeNumber(1)),
    new Option('--max-seconds <n>', 'the longest recording').argParser(wholeNumber(1)),
    new Option('--max-waiting <n>', 'requests that may wait for a thread').argParser(wholeNumber()),
    new Option('--max-live <n>', 'live streams at once').argParser(wholeNumber()),
  ];
  for (const option of limits)
    command.addOption(
      option.default(DEFAULT_LIMITS[option.attributeName() as keyof Limits]).helpGroup('Limits:'),
    );
  addExamples(addEncoderFlags(command), {
    'sonorant serve --port 8080 --speakers team.safetensors':
      'For programs on this machine; GET /openapi.json lists the routes',
    'SONORANT_TOKEN=… sonorant serve --host 0.0.0.0 --model neural':
      'For other machines, behind a proxy that adds TLS',
  });
}
