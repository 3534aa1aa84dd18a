// Puts enrolled people's names to the voices of a recording.
import { totalSeconds, unionOf, type TimeSpan } from '../../corpus/turns/turn.js';
import { runInOrder, warn, type WorkOptions } from '../../core/work/work.js';
import type { ThresholdOptions } from '../decisions/verdict.js';
import { isTelephoneOnly, type Speaker } from '../gallery/speaker.js';
import { identifyHeard, type DecisionOptions, type Identification } from '../recogniser/decide.js';
import type { Voice } from './label-pieces.js';
import { voiceTask, type BlockInput } from './recording-tasks.js';

export interface NamingOptions extends ThresholdOptions, Pick<DecisionOptions, 'others'> {
  /** Enrolled people, to be named where they speak. The false-accept rate is that of naming a stranger's voice. */
  readonly speakers?: readonly Speaker[];
}

/** One person of a recording. */
export interface FoundSpeaker {
  /** An enrolled person's, or else `speaker1`, `speaker2` and so on, in order of first speaking. */
  readonly name: string;
  readonly isEnrolled: boolean;
  readonly seconds: number;
  /** From 0, where each party has a channel, or one was chosen. */
  readonly channel?: number;
  /** With `speakers`: the enrolled person whom this voice is most like. Absent if it has too little speech of its own. */
  readonly match?: Pick<Identification, 'decision' | 'reason' | 'threshold'> & {
    readonly speaker: string;
    readonly score: number;
  };
}

/** More of a voice would add time, and little else. */
const HEARD_SECONDS = 30;

/** Pieces from all through the recording, leaving out the shortest. */
function excerptOf({ clean }: Voice): TimeSpan[] {
  const long = clean.filter(({ start, end }) => end - start >= 1);
  const pieces = long.length > 0 ? long : clean;
  const step = Math.max(totalSeconds(pieces) / HEARD_SECONDS, 1);
  return unionOf(pieces.filter((_, i) => Math.floor(i / step) > Math.floor((i - 1) / step)));
}

async function matchVoices(
  voices: readonly Voice[],
  { models, source, survey }: Omit<BlockInput, 'block'>,
  options: NamingOptions & WorkOptions,
): Promise<FoundSpeaker['match'][]> {
  const { speakers } = options;
  if (!speakers) return [];
  const inputs = voices.map((voice) => ({
    models,
    source,
    channel: survey.channel === 'all' ? voice.channel : survey.channel,
    spans: excerptOf(voice),
    forms: { narrowed: speakers.some(isTelephoneOnly) },
  }));
  const found: (Identification | null)[] = [];
  for await (const heard of runInOrder(voiceTask, inputs, options))
    found.push(heard && identifyHeard(models.model, speakers, heard, options));
  const cautions = new Map(
    found.flatMap((one) => one?.warningCodes.map((code, i) => [code, one.warnings[i]] as const) ?? []),
  );
  for (const [code, message] of cautions) if (code !== 'little-speech') warn(options, message, code);
  return found.map((one) =>
    one
      ? { ...one.ranking[0], decision: one.decision, reason: one.reason, threshold: one.threshold }
      : undefined,
  );
}

/** Where two voices are accepted as one person, only the better match gets the name. */
export async function nameVoices(
  voices: readonly Voice[],
  recording: Omit<BlockInput, 'block'>,
  options: NamingOptions & WorkOptions & { readonly channel?: number | 'mix' },
): Promise<FoundSpeaker[]> {
  const matches = await matchVoices(voices, recording, options);
  const accepted = matches
    .filter((match) => match !== undefined)
    .filter(({ decision }) => decision === 'accept');
  const best = new Map(accepted.sort((a, b) => a.score - b.score).map((match) => [match.speaker, match]));
  const taken = new Set(options.speakers?.map(({ name }) => name));
  let number = 0;
  function unnamed(): string {
    while (taken.has(`speaker${++number}`));
    return `speaker${number}`;
  }
  const read = recording.survey.channel;
  const chosen = typeof read === 'number' && read === options.channel ? read : undefined;
  return voices.map(({ turns, channel: own }, v) => {
    const [match, channel] = [matches[v], read === 'all' ? own : chosen];
    const isEnrolled = !!match && best.get(match.speaker) === match;
    return {
      name: isEnrolled ? match.speaker : unnamed(),
      isEnrolled,
      seconds: Math.round(100 * totalSeconds(turns)) / 100,
      ...(channel !== undefined && { channel }),
      ...(match && { match }),
    };
  });
}
