// An answer in words, with a bar for each person. The numbers are folded away.
import type { UnsureReason } from 'sonorant/speakers';
import type { Answer } from '../state/check.js';
import { duration } from '../wording.js';
import { Bars, MOST_BARS } from './bars.js';
import { PlayButton } from './parts.js';

const DOUBTS: Readonly<Record<UnsureReason, (name: string) => [headline: string, advice: string]>> = {
  'near-threshold': (name) => [
    `Not sure. It may be ${name}`,
    'It falls just short of a match. Try again, and talk for longer.',
  ],
  'too-little-speech': () => ['Too little speech to tell', 'Talk for three seconds or more.'],
  'several-voices': () => ['More than one voice', 'Use a recording of one person.'],
  'no-basis': (name) => [
    `Not sure. It may be ${name}`,
    'Add two or three more people, so that there are voices to compare with.',
  ],
  'unsupported-rate': (name) => [
    `Not sure. It may be ${name}`,
    'This model cannot be that strict. Let more strangers pass.',
  ],
};

function wordsOf({
  decision,
  reason,
  claimed,
  ranking: [{ speaker }],
}: Answer): [headline: string, advice: string] {
  if (reason) return DOUBTS[reason](speaker);
  if (decision === 'accept')
    return [
      claimed ? `Yes, that is ${speaker}` : `That is ${speaker}`,
      'The voice is alike enough to count as a match.',
    ];
  return [
    claimed ? `No, that is not ${speaker}` : 'Nobody the page knows',
    'The voice is too different to count as a match.',
  ];
}

function standingOf({ decision, reason, threshold, ranking }: Answer, place: number): string {
  if (decision === 'unsure' && reason !== 'near-threshold') return 'Cannot tell';
  if (ranking[place].score >= threshold) return place === 0 ? 'Match' : 'Also alike';
  return place === 0 && decision === 'unsure' ? 'Just short' : 'No match';
}

/** With as many decimals as it takes to tell the two apart. */
function numbersOf(...pair: [number, number]): string[] {
  const decimals = [2, 3, 4, 5].find((count) => pair[0].toFixed(count) !== pair[1].toFixed(count)) ?? 6;
  return pair.map((value) => value.toFixed(decimals).replace('-', '−'));
}

export function Verdict({ answer }: { answer: Answer }) {
  const { decision, threshold, clip, speechSeconds, scoreUnit } = answer;
  const ranking = answer.ranking.slice(0, MOST_BARS);
  const rows = ranking.map((one, place) => ({ ...one, standing: standingOf(answer, place) }));
  const [headline, advice] = wordsOf(answer);
  const [score, needed] = numbersOf(ranking[0].score, threshold);
  return (
    <div class={`verdict ${decision}`}>
      <div class="headline">
        <h3>{headline}</h3>
        <p>{advice}</p>
      </div>
      <Bars rows={rows} threshold={threshold} scoreUnit={scoreUnit} />
      <p class="quiet">
        A longer bar is more alike, and a match must pass the mark.
        {answer.ranking.length > MOST_BARS &&
          ` These are the closest ${MOST_BARS} of ${answer.ranking.length}.`}
      </p>
      <p class="heard">
        <PlayButton file={clip.file} />
        <span>
          {clip.file.name} <small>({duration(speechSeconds)} of speech)</small>
        </span>
      </p>
      <details>
        <summary>The numbers</summary>
        <p>
          {ranking[0].speaker} scored <data value={ranking[0].score}>{score}</data>, and a match needs{' '}
          <data value={threshold}>{needed}</data>. That mark moves with the recording, the people and the
          share of strangers who may pass.
        </p>
      </details>
    </div>
  );
}
