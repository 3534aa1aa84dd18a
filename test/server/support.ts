import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { encodeWav, loadStarterRecogniser } from '../../src/node/index.js';
import { DEFAULT_LIMITS } from '../../src/server/limits.js';
import { startServer } from '../../src/server/start-server.js';
import { say } from '../speakers/voices.js';
import { scratchFolder } from '../support/scratch.js';

export const model = loadStarterRecogniser();
export const wavOf = (voice, take) => encodeWav(say(voice, take));

/** A server in this process, on a free loopback port. */
export async function serve({ limits = {}, ...options } = {}) {
  const [speakersPath, faults, logged] = [join(scratchFolder(), 'speakers.safetensors'), [], []];
  const server = await startServer(model, {
    ...{ host: '127.0.0.1', port: 0, speakersPath, others: [], opening: { threads: 1 } },
    limits: { ...DEFAULT_LIMITS, ...limits },
    onFault: (error) => faults.push(error),
    onAnswer: (line) => logged.push(line),
    ...options,
  });
  return { ...server, speakersPath, faults, logged };
}

/** A request whose headers are sent at once, and whose body is the caller's to write. */
export function begin(url, method = 'POST', headers = {}) {
  const sending = request(url, { method, headers, agent: false });
  sending.flushHeaders();
  const answer = once(sending, 'response').then(async ([response]) => ({
    status: response.statusCode,
    headers: response.headers,
    body: JSON.parse(Buffer.concat(await response.toArray()).toString()),
  }));
  return { sending, answer };
}

export async function ask(url, init?) {
  const response = await fetch(url, { method: init?.body === undefined ? 'GET' : 'POST', ...init });
  return { status: response.status, body: await response.json() };
}

export const refused = (status, reason?) => ({ status, body: { error: reason ? { reason } : {} } });

export function formOf(...files) {
  const form = new FormData();
  for (const bytes of files) form.append('audio', new Blob([bytes]), '../../a.wav');
  return form;
}

/** Rejects with the status if the handshake is refused. `closed` gives the close code and every event. */
export async function connect(url, headers = {}) {
  const socket = new WebSocket(url, { headers });
  const events = [];
  socket.on('message', (text) => events.push(JSON.parse(text)));
  const closed = new Promise((resolve) => socket.on('close', (code) => resolve({ code, events })));
  await once(socket, 'open');
  return { socket, closed };
}
