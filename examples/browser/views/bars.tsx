// A bar for each person's score, with the threshold as a mark in the middle.
import { colourOf } from './parts.js';

export const MOST_BARS = 5;
/** The bars reach at least this many of the model's units to each side of the mark, so that a near miss looks near. */
const LEAST_REACH = 6;

interface BarsProps {
  /** Someone with no score yet has an empty bar. */
  readonly rows: readonly { readonly speaker: string; readonly score?: number; readonly standing?: string }[];
  readonly threshold: number;
  /** How much a score must change to matter, for this model. */
  readonly scoreUnit: number;
}

export function Bars({ rows, threshold, scoreUnit }: BarsProps) {
  const reach = Math.max(
    LEAST_REACH * scoreUnit,
    ...rows.map(({ score = threshold }) => 1.05 * Math.abs(score - threshold)),
  );
  return (
    <ol class="bars">
      {rows.map(({ speaker, score = threshold - reach, standing }) => (
        <li key={speaker} class={colourOf(speaker)}>
          <span>{speaker}</span>
          <span class="bar" style={{ '--filled': `${50 + (50 * (score - threshold)) / reach}%` }} />
          {standing && <span class="standing">{standing}</span>}
        </li>
      ))}
    </ol>
  );
}
