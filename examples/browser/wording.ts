// Times, counts, warnings and errors, in words for people who have not read the manual.
import type { ErrorCode } from 'sonorant/core';
import type { WarningCode } from 'sonorant/speakers';

export const counted = (count: number, singular: string, plural = `${singular}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? singular : plural}`;

/** `0:07`, `12:30`, `1:02:03`. */
export function clock(seconds: number): string {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (value: number): string => String(value).padStart(2, '0');
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

export function duration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  return seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** The library's own words for these name options that the page does not have. */
const WARNINGS: Partial<Record<WarningCode, string>> = {
  'narrow-band': 'This sounds like a telephone or another narrow line, so expect more mistakes.',
  'several-voices':
    'The left and right channels hold different voices. “Who spoke when?” can tell them apart.',
  'enrollment-recording':
    'This is one of the recordings that they were added with, so it proves nothing new.',
  'rough-rate': 'This model was tested on too few people to be sure of so strict a setting.',
  'uncalibrated-encoder':
    'The page has no measurements of this model, so strangers may pass more often than it says.',
};

/** Any other loses its advice, if that names an option. */
export const plainWarning = (message: string, code?: string): string =>
  WARNINGS[code as WarningCode] ?? message.replace(/(?<=\.) [^.]*`.*$/, '');

export function plainWarnings(result: {
  warnings: readonly string[];
  warningCodes?: readonly string[];
}): string[] {
  return result.warnings.map((message, i) => plainWarning(message, result.warningCodes?.[i]));
}

/** An error of the library, as it arrives from a worker. */
export interface Failure {
  readonly message: string;
  readonly code?: ErrorCode;
  readonly where?: string;
  readonly problem?: string;
  readonly reason?: string;
}

/** The library's remedies are for programmers, so only the problem is kept. */
export function plainError(error: unknown): string {
  if (error instanceof DOMException && error.name === 'QuotaExceededError')
    return 'This browser has no room left for the page. Remove some recordings.';
  const { message, where, problem, reason } = error as Failure;
  if (problem === undefined) return message;
  const remedy = reason === 'several-voices' ? ' Use a recording of one person.' : '';
  return `${where ? `${where}: ` : ''}${problem}${remedy}`;
}
