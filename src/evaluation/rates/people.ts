import { indexRange } from '../../core/random.js';
import { compareText } from '../../core/text/text.js';
import type { Trials } from '../trials/trials.js';

/** Who is behind each side of some trials, as numbers below `count`. */
export interface People {
  readonly count: number;
  readonly ofSpeaker: Uint32Array;
  readonly ofUtterance: Uint32Array;
}

/** Union-find over speakers, then utterances. */
function groupSides(trials: Trials, sameNameIsSamePerson: boolean): Uint32Array {
  const { speakers, utterances, speakerIndex, utteranceIndex, isTarget } = trials;
  const parent = indexRange(speakers.length + utterances.length);
  function root(side: number): number {
    while (parent[side] !== side) side = parent[side] = parent[parent[side]];
    return side;
  }
  const join = (a: number, b: number): void => void (parent[root(a)] = root(b));
  for (let i = 0; i < isTarget.length; i++) {
    if (isTarget[i]) join(speakers.length + utteranceIndex[i], speakerIndex[i]);
  }
  const firstOfName = new Map(speakers.map((name, side) => [name, side]));
  const names = trials.utteranceSpeakers ?? (sameNameIsSamePerson ? utterances : []);
  names.forEach((name, utterance) => {
    const first = firstOfName.get(name);
    if (first !== undefined) join(speakers.length + utterance, first);
    else if (name !== '') firstOfName.set(name, speakers.length + utterance);
  });
  return parent.map((_, side) => root(side));
}

/**
 * Finds the people in a trial list, which seldom names them: sides joined by a target trial are one person,
 * and so is a recording listed on both sides. The numbering does not depend on the order of the trials.
 */
export function peopleOf(trials: Trials): People {
  const { speakers, utterances, speakerIndex, utteranceIndex, isTarget } = trials;
  let groups = groupSides(trials, true);
  // Speaker "7" and utterance "7" may be unrelated. An impostor trial within one person shows that they are.
  const contradicts = (target: number, i: number): boolean =>
    !target && groups[speakerIndex[i]] === groups[speakers.length + utteranceIndex[i]];
  if (!trials.utteranceSpeakers && isTarget.some(contradicts)) groups = groupSides(trials, false);

  const leastName = new Map<number, string>();
  groups.forEach((group, side) => {
    const name = side < speakers.length ? `s${speakers[side]}` : `u${utterances[side - speakers.length]}`;
    const least = leastName.get(group);
    if (least === undefined || name < least) leastName.set(group, name);
  });
  const numbers = new Uint32Array(groups.length);
  [...leastName]
    .sort((a, b) => compareText(a[1], b[1]))
    .forEach(([group], person) => (numbers[group] = person));
  const people = groups.map((group) => numbers[group]);
  return {
    count: leastName.size,
    ofSpeaker: people.subarray(0, speakers.length),
    ofUtterance: people.subarray(speakers.length),
  };
}
