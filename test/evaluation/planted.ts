import { keyedRandom } from '../../src/core/random.js';
import { trialsFromMatrix } from '../../src/evaluation/trials/trials.js';

export function labelled(targets: number[], impostors: number[]) {
  return {
    scores: Float64Array.from([...targets, ...impostors]),
    isTarget: Uint8Array.from([...targets.map(() => 1), ...impostors.map(() => 0)]),
  };
}

/** Impostor scores are N(0, 1). Target scores are `separation` higher, of which `speakerShare` of the variance is the speaker's. */
export function plantedTrials({ speakers = 20, each = 10, separation = 3, speakerShare = 0, seed = 0 } = {}) {
  const random = keyedRandom(seed, 'planted trials');
  const names = Array.from({ length: speakers }, (_, i) => `speaker ${i}`);
  const utteranceSpeakers = names.flatMap((name) => Array<string>(each).fill(name));
  const cols = utteranceSpeakers.length;
  const ease = names.map(() => Math.sqrt(speakerShare) * random.normal());
  const data = Float64Array.from({ length: speakers * cols }, (_, i) => {
    const row = Math.floor(i / cols);
    if (utteranceSpeakers[i % cols] !== names[row]) return random.normal();
    return separation + ease[row] + Math.sqrt(1 - speakerShare) * random.normal();
  });
  const utterances = utteranceSpeakers.map((_, i) => `u${i}`);
  return trialsFromMatrix({ rows: speakers, cols, data }, { speakers: names, utterances, utteranceSpeakers });
}
