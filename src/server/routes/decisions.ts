// Decisions on whole recordings.
import { z } from 'zod';
import { IDENTIFICATION, VERIFICATION } from '../answers.js';
import { DECIDING, optionsOf, READING, speakerName, top } from '../parameters.js';
import { httpRoute } from '../route.js';

export const verify = httpRoute({
  method: 'POST',
  path: '/verify',
  name: 'verify',
  summary: 'Decides whether a recording is of one enrolled speaker.',
  recordings: [1, 1],
  query: z.strictObject({ speaker: speakerName, ...DECIDING, ...READING }),
  answer: z.object({ speaker: z.string(), ...VERIFICATION }),
  async handle(call) {
    const { speaker } = call.query;
    return { speaker, ...(await call.gallery.verify(speaker, call.recordings[0], optionsOf(call))) };
  },
});

export const identify = httpRoute({
  method: 'POST',
  path: '/identify',
  name: 'identify',
  summary: 'Finds who of the enrolled speakers is in a recording, if any.',
  recordings: [1, 1],
  query: z.strictObject({ top, ...DECIDING, ...READING }),
  answer: z.object(IDENTIFICATION),
  handle: (call) => call.gallery.identify(call.recordings[0], optionsOf(call)),
});

export const compare = httpRoute({
  method: 'POST',
  path: '/compare',
  name: 'compare',
  summary: 'Decides whether two recordings are of one person. The first stands as the enrollment.',
  recordings: [2, 2],
  query: z.strictObject({ ...DECIDING, ...READING }),
  answer: z.object(VERIFICATION),
  handle: (call) => call.recogniser.compare(call.recordings[0], call.recordings[1], optionsOf(call)),
});
