/** What a warning about enrolling or deciding is. Programs may rely on these. */
export type WarningCode =
  | 'little-speech'
  | 'narrow-band'
  | 'channels-cancel'
  | 'several-voices'
  | 'incomplete-audio'
  | 'repeated-recording'
  | 'unlike-own-recordings'
  | 'like-another-speaker'
  | 'enrollment-recording'
  | 'rough-rate'
  | 'uncalibrated-encoder';

export interface Caution {
  readonly code: WarningCode;
  readonly message: string;
}

export interface Warnings {
  readonly warnings: readonly string[];
  /** The code of each of `warnings`. */
  readonly warningCodes: readonly WarningCode[];
}

export function warningsOf(cautions: readonly Caution[]): Warnings {
  return { warnings: cautions.map(({ message }) => message), warningCodes: cautions.map(({ code }) => code) };
}
