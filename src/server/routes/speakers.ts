// Who is enrolled. Names go in the query, where no client or proxy rewrites a slash or a dot.
import { z } from 'zod';
import { list, PERSON, WARNINGS } from '../answers.js';
import { MOST_FILES } from '../limits.js';
import { flag, numeric, optionsOf, READING, speakerName } from '../parameters.js';
import { httpRoute } from '../route.js';

const LONGEST_PAGE = 1000;

export const enroll = httpRoute({
  method: 'POST',
  path: '/enroll',
  name: 'enroll',
  summary: 'Enrolls a speaker, or adds recordings to one. The change is on disk before the answer.',
  recordings: [1, MOST_FILES],
  query: z.strictObject({
    speaker: speakerName,
    replace: flag("Forgets the speaker's earlier recordings."),
    ...READING,
  }),
  answer: z.object({ ...PERSON, ...WARNINGS }),
  async handle(call) {
    const { name, ...enrollment } = await call.gallery.enroll(
      call.query.speaker,
      call.recordings,
      optionsOf(call),
    );
    return { speaker: name, ...enrollment };
  },
});

export const listSpeakers = httpRoute({
  method: 'GET',
  path: '/speakers',
  name: 'listSpeakers',
  summary: 'Lists the enrolled speakers, a page at a time.',
  query: z.strictObject({
    start: numeric(z.int().min(0)).optional().describe('The position of the first, from 0.'),
    limit: numeric(z.int().min(1).max(LONGEST_PAGE))
      .optional()
      .describe('How many to list, by default the most.'),
  }),
  answer: z.object({ total: z.int(), speakers: list(z.object(PERSON)) }),
  async handle({ gallery, query: { start = 0, limit = LONGEST_PAGE }, signal }) {
    const [total, people] = await Promise.all([
      gallery.count(),
      gallery.list({ start, end: start + limit, signal }),
    ]);
    return { total, speakers: people.map(({ name, ...person }) => ({ speaker: name, ...person })) };
  },
});

export const renameSpeaker = httpRoute({
  method: 'PATCH',
  path: '/speakers',
  name: 'renameSpeaker',
  summary: 'Renames a speaker.',
  query: z.strictObject({ speaker: speakerName, newName: speakerName }),
  answer: z.object({ speaker: z.string().describe('The new name.') }),
  async handle({ gallery, query: { speaker, newName } }) {
    await gallery.rename(speaker, newName);
    return { speaker: newName };
  },
});

export const removeSpeaker = httpRoute({
  method: 'DELETE',
  path: '/speakers',
  name: 'removeSpeaker',
  summary: 'Erases a speaker, leaving none of their data in the file.',
  query: z.strictObject({ speaker: speakerName }),
  answer: z.object({ removed: z.string() }),
  async handle({ gallery, query: { speaker } }) {
    await gallery.remove(speaker);
    return { removed: speaker };
  },
});
