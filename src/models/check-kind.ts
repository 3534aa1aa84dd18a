import { SonorantError } from '../core/errors.js';

/** Refuses a user's model unless it is of one of these kinds. */
export function checkKind(model: { readonly kind: string }, ...kinds: string[]): void {
  if (kinds.includes(model?.kind)) return;
  throw new SonorantError('bad-option', {
    problem: `This model's kind is ${model?.kind}, where ${kinds.join(' or ')} is needed.`,
    remedy: 'Give the `model` that its training returned.',
  });
}
