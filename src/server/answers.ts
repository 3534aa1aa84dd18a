// The shapes that several answers share.
import { z } from 'zod';
import { DECISIONS, UNSURE_REASONS } from '../speakers/decisions/verdict.js';

export const list = <Item extends z.ZodType>(item: Item): z.ZodReadonly<z.ZodArray<Item>> =>
  z.array(item).readonly();

export const WARNINGS = {
  warnings: list(z.string()).describe('What was doubtful, for people.'),
  warningCodes: list(z.string()).describe('The code of each warning, for programs.'),
};

export const VERDICT = {
  decision: z.enum(DECISIONS),
  reason: z.enum(UNSURE_REASONS).optional().describe('Why the decision is `unsure`.'),
  threshold: z.number().describe('The least score that is accepted. It differs from trial to trial.'),
};

export const MATCH = {
  speaker: z.string(),
  score: z.number().describe('A log-likelihood ratio, or the cosine from an uncalibrated neural encoder.'),
};

export const OUTCOME = { ...VERDICT, speechSeconds: z.number(), ...WARNINGS };

export const VERIFICATION = {
  accepted: z.boolean().describe('Whether the decision is `accept`.'),
  score: MATCH.score,
  ...OUTCOME,
};

export const IDENTIFICATION = {
  speaker: z.string().nullable().describe('The best match if the decision is `accept`.'),
  ranking: list(z.object(MATCH)).describe('Best first.'),
  ...OUTCOME,
};

export const PERSON = { speaker: z.string(), recordings: z.int(), speechSeconds: z.number() };

export const FAILURE = z.object({
  error: z.object({
    code: z.string().describe("The library's kind of error, or `server`."),
    reason: z.string().optional().describe('A finer kind, such as `silence`, `too-long` or `busy`.'),
    message: z.string().describe('The cause and the remedy, for people.'),
  }),
});
