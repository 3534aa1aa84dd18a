// The listening socket, and stopping it without cutting anyone off.
import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse, STATUS_CODES, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, SonorantError } from '../core/errors.js';
import { systemCodeOf } from '../node/files/file-errors.js';
import { createApp, type AppSettings } from './app.js';
import { TIMEOUT_SECONDS } from './limits.js';
import type { Service } from './route.js';

export interface Listening {
  readonly url: string;
  readonly port: number;
  /** Resolves to the number of requests that outlasted the timeout, and were cut off. */
  stop(): Promise<number>;
}

/** Java's client and `curl --http2` offer an upgrade to HTTP/2, for which Node would withhold the request's body. */
class Request extends IncomingMessage {
  declare isOffered: boolean;
  set upgrade(isOffered: boolean) {
    this.isOffered = isOffered;
  }
  get upgrade(): boolean {
    return this.isOffered && this.method === 'GET' && this.headers.upgrade?.toLowerCase() === 'websocket';
  }
}

const UNREADABLE: Readonly<Record<string, readonly [status: number, message: string]>> = {
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'The request took too long to arrive. Send it again.'],
  HPE_HEADER_OVERFLOW: [431, 'The URL and headers are too long. Send audio as the body.'],
};

/** Node's own answer has no body, which is all that `curl` gets for a name with an accent. */
function refuseUnreadable(cause: Error, socket: Duplex): void {
  const [status, message] = UNREADABLE[systemCodeOf(cause) ?? ''] ?? [
    400,
    'The request is not valid HTTP. Percent-encode the names in its URL, as in "Zo%C3%AB".',
  ];
  const body = JSON.stringify({ error: { code: 'bad-option', message } });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  if (socket.writable) socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  socket.destroy();
}

async function bind(server: Server, host: string, port: number): Promise<AddressInfo> {
  try {
    await once(server.listen(port, host), 'listening');
    return server.address() as AddressInfo;
  } catch (cause) {
    const isTaken = systemCodeOf(cause) === 'EADDRINUSE';
    throw new SonorantError(isTaken ? 'conflict' : 'io', {
      problem: isTaken ? `Port ${port} is taken.` : `The server cannot listen there (${messageOf(cause)}).`,
      remedy: isTaken
        ? 'Choose another with `port`, where 0 takes any free one.'
        : 'Check `host` and `port`.',
      cause,
    });
  }
}

export async function listen(
  service: Service,
  settings: AppSettings,
  host: string,
  wantedPort: number,
): Promise<Listening> {
  const { app, sockets } = createApp(service, settings);
  const callback = app.callback();
  const handle = (request: IncomingMessage, response: ServerResponse): void =>
    void callback(request, response);
  const options = {
    IncomingMessage: Request,
    headersTimeout: 1000 * TIMEOUT_SECONDS.headers,
    requestTimeout: 1000 * TIMEOUT_SECONDS.request,
    connectionsCheckingInterval: 1000,
    // Longer than a proxy keeps a connection, so that the server never closes one that is about to be used.
    keepAliveTimeout: 75_000,
  };
  const server = createServer(options, handle);
  // The app asks for the body once it has admitted the request.
  server.on('checkContinue', handle);
  server.on('clientError', refuseUnreadable);
  server.on('upgrade', (request: IncomingMessage, socket: Socket, head: Buffer) => {
    socket.on('error', () => socket.destroy()).unshift(head);
    const response = new ServerResponse(request);
    response.shouldKeepAlive = false;
    response.on('finish', () => socket.destroySoon()).assignSocket(socket);
    handle(request, response);
  });
  const { address, family, port } = await bind(server, host, wantedPort);
  server.on('error', settings.onFault);

  async function stop(): Promise<number> {
    const { admission } = service;
    server.close();
    await Promise.race([admission.stop(), delay(1000 * TIMEOUT_SECONDS.stop, undefined, { ref: false })]);
    const cut = admission.counts.request + admission.counts['live stream'];
    server.closeAllConnections();
    for (const socket of sockets.clients) socket.terminate();
    return cut;
  }

  return { url: `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`, port, stop };
}
