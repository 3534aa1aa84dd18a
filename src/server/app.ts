// A request's way through the server: guards, route, admission, body, answer.
import Koa, { type Context } from 'koa';
import { WebSocketServer } from 'ws';
import { checkNotFromPage, checkToken } from './access.js';
import { checkSize, readFiles } from './body.js';
import { MOST_LIVE_MESSAGE_BYTES } from './limits.js';
import { checkOneDemand, recordingsOf, type Reading } from './parameters.js';
import { failureOf, refusal, type Failure } from './refusals.js';
import { ROUTES } from './route-list.js';
import {
  parseQuery,
  type HttpRoute,
  type Route,
  type RouteCall,
  type Service,
  type SocketRoute,
} from './route.js';

export interface AppSettings {
  readonly isOnLoopback: boolean;
  readonly token?: string;
  /** Absolute. */
  readonly speakersPath: string;
  /** Called with each failure that is not the client's. */
  readonly onFault: (error: unknown) => void;
  /** Called with each request's method, route, status and time. Never with a name or any audio. */
  readonly onAnswer?: (line: string) => void;
}

/** RFC 6455, section 7.4.1. */
const [POLICY_VIOLATION, INTERNAL_ERROR] = [1008, 1011];

/** Shared, since making an error for each request takes a stack trace. */
const ENDED = new Error('The request has ended.');

function routeOf(context: Context): Route {
  const routes = ROUTES.filter(({ path }) => path === context.path);
  const route = routes.find(({ method }) => method === (context.method === 'HEAD' ? 'GET' : context.method));
  if (route) return route;
  if (routes.length === 0)
    throw refusal('bad-option', 'no-route', 'There is no such route.', 'GET /openapi.json lists them.');
  const methods = routes.map(({ method }) => method);
  context.set('Allow', methods.join(', '));
  throw refusal(
    'bad-option',
    'wrong-method',
    `This route does not take ${context.method}.`,
    `Use ${methods.join(' or ')}.`,
  );
}

export function createApp(service: Service, settings: AppSettings): { app: Koa; sockets: WebSocketServer } {
  const { admission, limits } = service;
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MOST_LIVE_MESSAGE_BYTES });

  function failed(error: unknown, signal: AbortSignal): Failure {
    const failure = failureOf(error, settings.speakersPath);
    if (failure.status === 500 && !signal.aborted) settings.onFault(error);
    return failure;
  }

  async function answerHttp(
    context: Context,
    route: HttpRoute<unknown>,
    call: RouteCall<unknown>,
  ): Promise<unknown> {
    if (route.isOpen) return route.handle(call);
    checkSize(context.request.length ?? 0, limits.maxMegabytes);
    const place = admission.enter('request');
    call.signal.addEventListener('abort', () => place.leave());
    if (!route.recordings) return route.handle(call);
    if (/^100-continue$/i.test(context.get('Expect'))) context.res.writeContinue();
    const files = await readFiles(context.req, place, limits.maxMegabytes);
    return route.handle({
      ...call,
      recordings: recordingsOf(files, route.recordings, call.query as Reading),
    });
  }

  async function answerSocket(
    context: Context,
    route: SocketRoute<unknown>,
    call: RouteCall<unknown>,
  ): Promise<void> {
    const place = admission.enter('live stream');
    call.signal.addEventListener('abort', () => place.leave());
    const talk = await route.connect(call);
    context.respond = false;
    context.status = 101;
    sockets.handleUpgrade(context.req, context.socket, Buffer.alloc(0), (socket) => {
      // After a bad frame, ws closes the socket itself.
      socket.on('error', () => {});
      talk(socket).catch((cause: unknown) => {
        if (socket.readyState !== socket.OPEN) return;
        const { status, error } = failed(cause, call.signal);
        socket.send(JSON.stringify({ type: 'error', error }));
        socket.close(status >= 500 ? INTERNAL_ERROR : POLICY_VIOLATION);
      });
    });
  }

  async function answer(context: Context, signal: AbortSignal): Promise<void> {
    checkNotFromPage(context.headers, settings.isOnLoopback);
    const route = routeOf(context);
    if (!('isOpen' in route)) checkToken(context.headers, settings.token);
    if ('connect' in route && context.get('Upgrade').toLowerCase() !== 'websocket')
      throw refusal(
        'bad-option',
        'not-websocket',
        'This route is a WebSocket.',
        'Open it with a WebSocket client.',
      );
    const call = { ...service, query: parseQuery(route, context.query), recordings: [], signal };
    checkOneDemand(call.query as object);
    if ('connect' in route) await answerSocket(context, route, call);
    else context.body = await answerHttp(context, route, call);
  }

  const app = new Koa();
  // What Koa itself reports is a client's broken connection.
  app.silent = true;
  app.use(async (context) => {
    const started = performance.now();
    // Aborted when the answer has been sent, or the client has gone.
    const ended = new AbortController();
    const end = (): void => void (context.socket.off('close', end), ended.abort(ENDED));
    context.res.once('close', end);
    context.socket.once('close', end);
    try {
      await answer(context, ended.signal);
    } catch (cause) {
      const { status, error } = failed(cause, ended.signal);
      context.status = status;
      context.body = { error };
      if (status === 401) context.set('WWW-Authenticate', 'Bearer');
      if (status === 503) context.set('Retry-After', '1');
      // A client that is still sending reads no answer until it has finished.
      context.req.resume();
    }
    context.set({ 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' });
    if (admission.stopping.aborted) context.set('Connection', 'close');
    const path = ROUTES.find((route) => route.path === context.path)?.path ?? '-';
    settings.onAnswer?.(
      `${context.method} ${path} ${context.status} ${Math.round(performance.now() - started)} ms`,
    );
  });
  return { app, sockets };
}
