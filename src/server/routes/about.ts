// The server's state and description.
import { z } from 'zod';
import { VERSION } from '../../core/version.js';
import { httpRoute } from '../route.js';

export const health = httpRoute({
  method: 'GET',
  path: '/health',
  name: 'health',
  summary: 'Whether the server is up, how busy it is, and its limits.',
  isOpen: true,
  // Monitors add parameters of their own.
  query: z.object({}),
  answer: z.object({
    status: z.literal('ok'),
    version: z.string(),
    model: z.string(),
    requests: z.int().describe('Under way or waiting.'),
    liveStreams: z.int(),
    limits: z.object({
      maxMegabytes: z.number(),
      maxSeconds: z.number(),
      maxWaiting: z.int(),
      maxLive: z.int(),
    }),
  }),
  handle: ({ recogniser, admission: { counts }, limits }) => ({
    status: 'ok' as const,
    version: VERSION,
    model: recogniser.model.description,
    requests: counts.request,
    liveStreams: counts['live stream'],
    limits,
  }),
});

export const openApi = httpRoute({
  method: 'GET',
  path: '/openapi.json',
  name: 'openApi',
  summary: 'This description.',
  isOpen: true,
  query: z.object({}),
  answer: z.looseObject({}),
  handle: (call) => ({ ...call.openApi }),
});
