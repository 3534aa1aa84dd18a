// A route as data, from which both the server and its OpenAPI description are made.
import type { WebSocket } from 'ws';
import type { z } from 'zod';
import type { Gallery } from '../node/gallery/open-gallery.js';
import type { Speaker } from '../speakers/gallery/speaker.js';
import type { RecordingInput, SuppliedEmbedding } from '../speakers/recogniser/listener.js';
import type { OpenRecogniser } from '../speakers/workers/open-recogniser.js';
import type { Admission } from './admission.js';
import type { Limits } from './limits.js';
import { refusal } from './refusals.js';

export type AudioBody = Exclude<RecordingInput, SuppliedEmbedding | string>;

export interface Service {
  readonly recogniser: OpenRecogniser;
  readonly gallery: Gallery;
  /** Background speakers, who stand for strangers in every decision. */
  readonly others: readonly Speaker[];
  readonly admission: Admission;
  readonly limits: Limits;
  readonly openApi: object;
}

export interface RouteCall<Query> extends Service {
  readonly query: Query;
  readonly recordings: readonly AudioBody[];
  /** Aborted when the client leaves. */
  readonly signal: AbortSignal;
}

interface Described<Query, Answer> {
  readonly method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  readonly path: string;
  /** For generated clients. */
  readonly name: string;
  readonly summary: string;
  readonly query: z.ZodType<Query> & z.ZodObject;
  /** Of the answer, or of each message of a WebSocket. */
  readonly answer: z.ZodType<Answer>;
}

export interface HttpRoute<Query = never, Answer = unknown> extends Described<Query, Answer> {
  /** The least and most recordings in the body. */
  readonly recordings?: readonly [number, number];
  /** Needs no token, and is answered however busy the server is. */
  readonly isOpen?: boolean;
  handle(call: RouteCall<Query>): NoInfer<Answer | Promise<Answer>>;
}

export interface SocketRoute<Query = never, Answer = unknown> extends Described<Query, Answer> {
  /** Throws to refuse the handshake. What it returns then talks over the socket until it is done. */
  connect(call: RouteCall<Query>): Promise<(socket: WebSocket) => Promise<void>>;
}

export type Route = HttpRoute<unknown> | SocketRoute<unknown>;

/** The compiler holds `handle` to the schemas. */
export const httpRoute = <Query, Answer>(route: HttpRoute<Query, Answer>): Route => route;
export const socketRoute = <Query, Answer>(route: SocketRoute<Query, Answer>): Route => route;

function describeIssue(issue: z.core.$ZodIssue, given: Readonly<Record<string, unknown>>): string {
  if (issue.code === 'unrecognized_keys') return `There is no parameter "${issue.keys[0]}".`;
  const name = String(issue.path[0]);
  if (given[name] === undefined) return `The parameter "${name}" is missing.`;
  if (Array.isArray(given[name]) && issue.path.length === 1 && issue.code === 'invalid_type')
    return `The parameter "${name}" is given twice.`;
  return `The parameter "${name}" is not valid (${issue.message}).`;
}

export function parseQuery({ query }: Route, given: Readonly<Record<string, unknown>>): unknown {
  const { data, error } = query.safeParse(given);
  if (!error) return data;
  const names = Object.keys(query.shape).join(', ') || 'no parameters';
  throw refusal('bad-option', undefined, describeIssue(error.issues[0], given), `This route takes ${names}.`);
}
