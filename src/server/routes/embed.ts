import { z } from 'zod';
import { list } from '../answers.js';
import { flag, optionsOf, READING } from '../parameters.js';
import { httpRoute } from '../route.js';

export const embed = httpRoute({
  method: 'POST',
  path: '/embed',
  name: 'embed',
  summary: 'Gives a vector to compare by cosine.',
  recordings: [1, 1],
  query: z.strictObject({
    speechOnly: flag('For a neural model: leaves out silence and tones.'),
    ...READING,
  }),
  answer: z.object({
    embedding: list(z.number()),
    model: z.string().describe("The model's id. Only vectors with the same one can be compared."),
  }),
  async handle(call) {
    const { recogniser, recordings } = call;
    return {
      embedding: [...(await recogniser.embed(recordings[0], optionsOf(call)))],
      model: recogniser.model.id,
    };
  },
});
