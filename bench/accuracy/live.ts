// Early decisions on the LibriSpeech lists, with 1% false accepts asked for.
import { join } from 'node:path';
import * as sonorant from '../../dist/node/index.js';
import { createDecider } from '../../dist/speakers/live/decider.js';
import { identifyHeard } from '../../dist/speakers/recogniser/decide.js';
import { testForms } from '../../dist/speakers/recogniser/hear.js';
import type { Heard } from '../../dist/speakers/recogniser/heard.js';
import { sharedData } from '../harness.js';
import { cachedEncoding, joinTurns, longTurns, observe, readClips, SAMPLE_RATE } from './live-looks.js';
import type { Seen, Turn } from './live-looks.js';

/** Three clips of 4 s give a stranger every look. */
const CLIPS_A_CALL = 3;
const CLIPS_A_TURN = 2;
const TURNS_A_SPEAKER = 4;
/** Of the strangers' calls, each of many small galleries meets every so many. */
const STRANGER_STEP = 4;

interface Gallery {
  readonly speakers: readonly sonorant.Speaker[];
  readonly others?: readonly sonorant.Speaker[];
  readonly step: number;
}

/** Whether each was accepted, and the seconds to each decision. */
type Tally = Record<'strangers' | 'true', { accepted: number; count: number; seconds: number[] }>;

const emptyTally = (): Tally => ({
  strangers: { accepted: 0, count: 0, seconds: [] },
  true: { accepted: 0, count: 0, seconds: [] },
});

function galleriesOf(everyone: readonly sonorant.Speaker[]): Record<string, Gallery[]> {
  const halves = [0, 1].map((half) => everyone.filter((_, s) => s % 2 === half));
  const step = STRANGER_STEP;
  return {
    'Anyone of 14': halves.map((speakers) => ({ speakers, step: 1 })),
    'One of 14': halves.flatMap((others) => others.map((one) => ({ speakers: [one], others, step }))),
    'One alone': everyone.map((one) => ({ speakers: [one], step: 2 * step })),
  };
}

const has = (speakers: Gallery['others'], who: string): boolean =>
  !!speakers?.some(({ name }) => name === who);

async function* decisionsIn(
  model: sonorant.Recogniser,
  { speakers, others }: Gallery,
  seen: readonly Seen[],
  follow: boolean,
): AsyncGenerator<sonorant.LiveDecisionEvent & { known: number }> {
  const decider = createDecider<Heard>(
    { decide: (heard, demand) => identifyHeard(model, speakers, heard, { ...demand, others }) },
    { follow },
  );
  for (const { observation, known } of seen)
    for (const event of await decider(observation)) if (event.type === 'decision') yield { ...event, known };
}

/** Time runs from a call's first speech. */
async function tallyCalls(
  model: sonorant.Recogniser,
  galleries: readonly Gallery[],
  calls: readonly { readonly speaker: string; readonly seen: readonly Seen[] }[],
): Promise<Tally> {
  const tally = emptyTally();
  for (const [number, gallery] of galleries.entries()) {
    const strangers = calls.filter(({ speaker }) => !has(gallery.others ?? gallery.speakers, speaker));
    const tried = strangers.filter((_, at) => at % gallery.step === number % gallery.step);
    for (const { speaker, seen } of [
      ...calls.filter((call) => has(gallery.speakers, call.speaker)),
      ...tried,
    ]) {
      const side = tally[has(gallery.speakers, speaker) ? 'true' : 'strangers'];
      side.count++;
      for await (const decided of decisionsIn(model, gallery, seen, false)) {
        side.accepted += Number(side === tally.true ? decided.speaker === speaker : decided.speaker !== null);
        side.seconds.push(decided.known - seen[0].observation.time);
        break;
      }
    }
  }
  return tally;
}

/**
 * Strangers are counted by the rounds that end in their turns, and accepted by each naming on their audio alone. A true
 * turn is accepted if its speaker is named in it, and time runs from the start of its first clip.
 */
async function tallyTurns(
  model: sonorant.Recogniser,
  galleries: readonly Gallery[],
  turns: readonly Turn[],
  seen: readonly Seen[],
): Promise<Tally> {
  const tally = emptyTally();
  const starts = [0];
  for (const { samples } of turns) starts.push(starts[starts.length - 1] + samples.length / SAMPLE_RATE);
  const turnAt = (time: number): number =>
    Math.min(
      starts.findLastIndex((start) => start <= time),
      turns.length - 1,
    );
  for (const gallery of galleries) {
    const isStranger = (turn: number): boolean => !has(gallery.speakers, turns[turn].speaker);
    const named = new Set<number>();
    for await (const { speaker, start, time, known } of decisionsIn(model, gallery, seen, true)) {
      const turn = turnAt(time);
      if (speaker !== null && isStranger(turn) && isStranger(turnAt(start))) tally.strangers.accepted++;
      if (speaker !== turns[turn].speaker || named.has(turn)) continue;
      named.add(turn);
      tally.true.seconds.push(known - starts[turn]);
    }
    tally.true.accepted += named.size;
    tally.true.count += turns.filter((_, turn) => !isStranger(turn)).length;
    tally.strangers.count += seen.filter(
      ({ observation: one }) => one.type === 'look' && one.endsRound && isStranger(turnAt(one.time)),
    ).length;
  }
  return tally;
}

function printRow(labels: readonly string[], tally: Tally): void {
  const sides = [tally.strangers, tally.true];
  const rates = sides.map(({ accepted, count }) => `${((100 * accepted) / count).toFixed(1)}% of ${count}`);
  const medians = sides.map(
    ({ seconds }) => seconds.sort((a, b) => a - b)[seconds.length >> 1]?.toFixed(1) ?? '',
  );
  console.log(`| ${[...labels, ...rates, ...medians.reverse()].join(' | ')} |`);
}

export async function printLive(names: readonly string[], keep: string): Promise<void> {
  const [enrollments, clips] = await Promise.all(
    ['enroll', 'test'].map((list) => readClips(sharedData('data', 'librispeech', `${list}.csv`))),
  );
  console.log('| Model | Stream | Question | Strangers accepted | True accepted | True, s | Strangers, s |');
  console.log('|---|---|---|---|---|---|---|');
  for (const name of names) {
    const opened = await sonorant.openRecogniser(
      name === 'neural' ? sharedData('models', 'campplus.onnx') : name,
      { threads: 0 },
    );
    const { model } = opened;
    const everyone: sonorant.Speaker[] = [];
    for (const who of new Set(enrollments.map(({ speaker }) => speaker))) {
      const own = enrollments.filter(({ speaker }) => speaker === who);
      everyone.push(
        await opened.enroll(
          who,
          own.map(({ samples }) => ({ sampleRate: SAMPLE_RATE, samples })),
        ),
      );
    }
    await opened.close();
    const kinds = Object.entries(galleriesOf(everyone));
    const encoding = await cachedEncoding(model, testForms(everyone), join(keep, `live-${model.id}`));
    for (const [stream, turns] of Object.entries({
      '4 s call': clips,
      '12 s call': longTurns(clips, CLIPS_A_CALL),
    })) {
      const calls = [];
      for (const { speaker, samples } of turns)
        calls.push({ speaker, seen: await observe(encoding, samples, false) });
      for (const [kind, galleries] of kinds)
        printRow([name, stream, kind], await tallyCalls(model, galleries, calls));
    }
    const turns = longTurns(clips, CLIPS_A_TURN).slice(0, TURNS_A_SPEAKER * everyone.length);
    const [kind, galleries] = kinds[0];
    const seen = await observe(encoding, joinTurns(turns), true);
    printRow([name, '8 s turns', kind], await tallyTurns(model, galleries, turns, seen));
    await encoding.close();
  }
  console.log();
}
