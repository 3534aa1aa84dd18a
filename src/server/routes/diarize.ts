import { z } from 'zod';
import type { Gallery } from '../../node/gallery/open-gallery.js';
import type { Speaker } from '../../speakers/gallery/speaker.js';
import type { DiarizeRecordingOptions } from '../../speakers/workers/diarize-task.js';
import { list, MATCH, VERDICT, WARNINGS } from '../answers.js';
import { DECIDING, numeric, optionsOf, READING, speakerName } from '../parameters.js';
import { refusal } from '../refusals.js';
import { httpRoute } from '../route.js';

const MOST_PEOPLE = 100;

const count = (meaning: string): z.ZodOptional<z.ZodType<number>> =>
  numeric(z.int().min(1).max(MOST_PEOPLE)).optional().describe(meaning);
const channel = z.int().optional().describe('From 0, where each party has a channel.');

async function enrolled(gallery: Gallery, name: string): Promise<Speaker> {
  const speaker = await gallery.get(name);
  if (speaker) return speaker;
  throw refusal('bad-option', 'unknown-speaker', `"${name}" is not enrolled.`, 'Enroll them first.');
}

export const diarize = httpRoute({
  method: 'POST',
  path: '/diarize',
  name: 'diarize',
  summary: 'Finds who spoke when.',
  recordings: [1, 1],
  query: z.strictObject({
    count: count('How many people there are. By default that is found.'),
    minCount: count('The fewest people.'),
    maxCount: count('The most people.'),
    speaker: z
      .preprocess((names) => [...new Set([names].flat())], z.array(speakerName).max(MOST_PEOPLE))
      .optional()
      .describe('An enrolled speaker, to be named where they speak. Repeat it for each.'),
    ...DECIDING,
    ...READING,
  }),
  answer: z.object({
    seconds: z.number(),
    turns: list(z.object({ speaker: z.string(), start: z.number(), end: z.number(), channel })),
    speakers: list(
      z.object({
        name: z.string().describe("An enrolled speaker's, or else speaker1, speaker2 and so on."),
        isEnrolled: z.boolean(),
        seconds: z.number(),
        channel,
        match: z
          .object({ ...MATCH, ...VERDICT })
          .optional()
          .describe('The named speaker whom this voice is most like.'),
      }),
    ),
    ...WARNINGS,
  }),
  async handle(call) {
    const names = call.query.speaker;
    const [warnings, warningCodes]: string[][] = [[], []];
    const options: DiarizeRecordingOptions = {
      ...optionsOf(call),
      speakers: names && (await Promise.all(names.map((name) => enrolled(call.gallery, name)))),
      onEvent(event) {
        if (event.type !== 'warning') return;
        warnings.push(event.message);
        warningCodes.push(event.code ?? 'other');
      },
    };
    const found = await call.recogniser.diarize(call.recordings[0], options);
    const [{ seconds, speakers }] = found.recordings;
    const turns = found.turns.map(({ speaker, start, end, channel }) => ({ speaker, start, end, channel }));
    return { seconds, turns, speakers, warnings, warningCodes };
  },
});
