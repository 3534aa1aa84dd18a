// The test data's simulated conversations and its diarisation error, by its own tools.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { peerEnvironment } from '../scripts/peers-folder.js';
import { sharedData } from './harness.js';

/** Percentages of the reference's speech, with overlap scored and a collar of 0.25 s on each side. */
export interface DiarisationScore {
  readonly der: number;
  readonly missed: number;
  readonly falseAlarm: number;
  readonly confusion: number;
  readonly rightSpeakerCount: number;
  readonly recordings: number;
}

const runTool = (name: string, ...args: string[]): string =>
  execFileSync('python', ['-B', sharedData('tools', name), ...args], {
    env: peerEnvironment(),
    encoding: 'utf8',
  });

/** A folder with `audio/` and `reference.rttm`: twelve recordings of one to eight LibriSpeech readers. */
export function simulatedConversations(keep: string, seed: number): string {
  const folder = join(keep, `conversations-${seed}`);
  if (!existsSync(join(folder, 'reference.rttm')))
    runTool('converse.py', sharedData('data', 'librispeech', 'test.csv'), folder, String(seed));
  return folder;
}

export function scoreRttm(reference: string, hypothesis: string): DiarisationScore {
  return JSON.parse(runTool('der.py', reference, hypothesis)) as DiarisationScore;
}
