// What goes into a live stream, and what comes out.
import type { Warnings } from '../cautions.js';
import type { ThresholdOptions, Verdict } from '../decisions/verdict.js';
import type { PcmRecording } from '../encoders/recording.js';
import type { ChannelOption } from '../encoders/sound.js';

export interface LiveOptions extends ThresholdOptions, ChannelOption {
  /** Of the chunks. */
  readonly sampleRate: number;
  /** What chunks of bytes hold. A Float32Array or an Int16Array needs none. */
  readonly format?: PcmRecording['format'];
  /** Several are interleaved. 1 by default. */
  readonly channelCount?: number;
  /**
   * Says who is speaking now, afresh for each stretch of speech, and the false-accept rate is that of one stretch.
   * By default there is one decision, and the rate is that of the whole stream.
   */
  readonly follow?: boolean;
  /** The seconds of speech over which the rate is spent, and by which there is a decision. 8 by default. */
  readonly decideWithin?: number;
  /** How many speakers each ranking lists. 5 by default. */
  readonly top?: number;
  readonly signal?: AbortSignal;
}

/** Someone began or stopped speaking. */
export interface LiveSpeechEvent {
  readonly type: 'speech-start' | 'speech-end';
  /** Seconds of audio since the stream's first sample. */
  readonly time: number;
}

/** Scores of the speech between `start` and `time`. They promise no rate: only decisions do. */
export interface LiveScoresEvent {
  readonly type: 'scores';
  readonly time: number;
  readonly start: number;
  readonly speechSeconds: number;
  /** The best speakers, best first. */
  readonly ranking: readonly { readonly speaker: string; readonly score: number }[];
  /** The least score that this look accepts. */
  readonly threshold: number;
}

/** With no speech at all, it is `unsure`, with an empty ranking and no threshold. */
export interface LiveDecisionEvent
  extends Omit<LiveScoresEvent, 'type' | 'threshold'>, Omit<Verdict, 'threshold'>, Warnings {
  readonly type: 'decision';
  /** The best match if the decision is `accept`, and otherwise null. */
  readonly speaker: string | null;
  readonly threshold?: number;
}

export type LiveEvent = LiveSpeechEvent | LiveScoresEvent | LiveDecisionEvent;

/** Audio that is scored as it arrives. Its events depend on the samples alone. It holds nothing that needs closing. */
export interface LiveStream {
  /**
   * Copies a chunk of any size, and resolves to the events that it completes once it is scored. Await that to push
   * no faster than audio is scored. Otherwise chunks queue, and beyond 30 seconds of them a push is refused.
   */
  push(chunk: Float32Array | Int16Array | Uint8Array): Promise<LiveEvent[]>;
  /** Ends the audio, and resolves to the last events. What is still undecided is decided now. */
  finish(): Promise<LiveEvent[]>;
  /** Audio that was pushed and is not yet scored. */
  readonly waitingSeconds: number;
}

/** A verdict on the best of some speakers. */
export type Ranked = Verdict & Warnings & Pick<LiveScoresEvent, 'ranking'>;

/** All that a stream needs of a model and its speakers. */
export interface LiveScorer<Evidence> {
  readonly sampleRate: number;
  /** Of mono samples at that rate, which it may keep. With no speech in them it throws, with the reason `silence`. */
  encode(samples: Float32Array): Promise<Evidence>;
  decide(evidence: Evidence, options: ThresholdOptions): Ranked | Promise<Ranked>;
}
