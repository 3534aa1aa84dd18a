// What reading a recording can warn of, one by one and counted over a corpus.
import { SonorantError } from '../core/errors.js';
import { counted } from '../core/text/text.js';
import { warn, type WorkOptions } from '../core/work/work.js';
import { toMono, type Audio } from './audio.js';
import { compareChannels, type ChannelRelation } from './channels/compare-channels.js';

/**
 * `incomplete`: every sample is sound, but some may be missing. `salvaged`: some are lost. `cancel` and
 * `independent`: channels were mixed that `compareChannels` says this of.
 */
export type AudioWarningKind = 'incomplete' | 'salvaged' | 'cancel' | 'independent';

export interface AudioWarning {
  readonly kind: AudioWarningKind;
  readonly problem: string;
}

const PICK_A_CHANNEL = 'Pass `channel`, or give a manifest a "channel" column.';

const CHANNEL_PROBLEMS = {
  cancel: 'The channels are in opposite phase, so they cancel when they are mixed.',
  independent:
    'The channels hold different sounds, as in a call with a party on each, and mixing blends them.',
};

const COUNTED: Readonly<Record<AudioWarningKind, (items: string) => string>> = {
  incomplete: (items) => `The audio of ${items} may be incomplete.`,
  salvaged: (items) => `Salvaged ${items} from damaged files.`,
  cancel: (items) => `The channels of ${items} cancel when they are mixed. ${PICK_A_CHANNEL}`,
  independent: (items) =>
    `The channels of ${items} hold different sounds, as in a call, and mixing blends them. ${PICK_A_CHANNEL}`,
};

export const AUDIO_WARNING_KINDS = Object.keys(COUNTED) as readonly AudioWarningKind[];

export function channelWarning(relation: ChannelRelation): AudioWarning | undefined {
  return relation === 'same' ? undefined : { kind: relation, problem: CHANNEL_PROBLEMS[relation] };
}

export function cancelledChannels(): SonorantError {
  const remedy = 'Read one of them with `channel`.';
  return new SonorantError('bad-data', { problem: CHANNEL_PROBLEMS.cancel, remedy });
}

/** The mean of the channels, for analysis. Channels that cancel are an error, and independent ones a warning. */
export function checkedMix(audio: Audio, work: WorkOptions = {}): Float32Array {
  const relation = audio.channels.length > 1 ? compareChannels(audio) : 'same';
  if (relation === 'cancel') throw cancelledChannels();
  if (relation === 'independent') warn(work, CHANNEL_PROBLEMS.independent);
  return toMono(audio);
}

export function describeWarning(where: string, { kind, problem }: AudioWarning): string {
  return `${where}: ${problem}${kind in CHANNEL_PROBLEMS ? ' Pass `channel` to read one of them.' : ''}`;
}

export function describeWarningCount(kind: AudioWarningKind, count: number): string {
  return COUNTED[kind](counted(count, 'utterance'));
}

export interface WarningCounter {
  /** Takes one utterance's warnings. */
  add(where: string, warnings?: readonly AudioWarning[]): void;
  /** Gives one warning for each kind, with its count and its first place. */
  report(work: WorkOptions): void;
}

export function warningCounter(): WarningCounter {
  const seen = new Map<AudioWarningKind, { count: number; readonly first: string }>();
  return {
    add(where, warnings = []) {
      for (const { kind, problem } of warnings) {
        const entry = seen.get(kind) ?? {
          count: 0,
          first: kind in CHANNEL_PROBLEMS ? `${where}.` : `${where}: ${problem}`,
        };
        seen.set(kind, entry);
        entry.count++;
      }
    },
    report(work) {
      for (const [kind, { count, first }] of seen)
        warn(work, `${describeWarningCount(kind, count)} The first is ${first}`);
    },
  };
}
