// The listening socket, and stopping it without cutting anyone off.
import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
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
