// `--live`, of identify and verify: prints a recording's events while it arrives.
import { createReadStream } from 'node:fs';
import { Option, type Command } from 'commander';
import { openWavStream } from '../../../audio/formats/wav-stream.js';
import { openAudio } from '../../../audio/open-audio.js';
import { describeWarning } from '../../../audio/warnings.js';
import { SonorantError } from '../../../core/errors.js';
import { files } from '../../../core/platform.js';
import { warn, type WorkOptions } from '../../../core/work/work.js';
import { fileError } from '../../../node/files/file-errors.js';
import { withRecordings } from '../../../node/gallery/open-gallery.js';
import type { LiveDecisionEvent, LiveEvent, LiveOptions } from '../../../speakers/live/live-types.js';
import { backgroundOf, UNSURE_TEXTS, type DecisionFlags } from '../../flags/decision-flags.js';
import { realNumber } from '../../flags/flags.js';
import { recogniserOf } from '../../flags/recogniser-flags.js';
import { checkRawFlags, recordingName, withOpen, type RecordingFlags } from '../../flags/recording-flags.js';
import { galleryOf, withGalleryErrors, type SpeakerFlags } from '../../flags/speaker-flags.js';
import { withWork } from '../../flags/work-flags.js';
import { printable, type JsonFlag } from '../../print.js';

export interface LiveFlags extends Pick<LiveOptions, 'follow' | 'decideWithin'> {
  readonly live?: boolean;
}

interface Flags extends LiveFlags, SpeakerFlags, DecisionFlags, RecordingFlags, JsonFlag {
  readonly top?: number;
  readonly speaker?: string;
}

interface Source extends Pick<LiveOptions, 'sampleRate' | 'channelCount' | 'format'> {
  readonly samples: AsyncIterable<Float32Array | Uint8Array>;
}

export function addLiveFlags(command: Command): Command {
  const options = [
    new Option(
      '--live',
      'print speech, scores and an early decision as the audio arrives; --json gives a line for each',
    ),
    new Option('--follow', 'decide afresh for each stretch of speech, as speakers change').implies({
      live: true,
    }),
    new Option('--decide-within <seconds>', 'the speech by which there is a decision (default: 8)')
      .argParser(realNumber)
      .implies({ live: true }),
  ];
  for (const option of options) command.addOption(option.helpGroup('Live audio:'));
  return command;
}

async function* bytesAt(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* path === '-' ? process.stdin : createReadStream(path);
  } catch (error) {
    throw fileError(recordingName(path), error);
  }
}

/** A saved file may be of any format. */
async function fileSource(path: string, { salvage }: Flags, work: WorkOptions): Promise<Source> {
  const reader = await openAudio(path, { salvage });
  const { sampleRate, channelCount } = reader;
  async function* samples(): AsyncGenerator<Float32Array> {
    try {
      for await (const channels of reader.chunks()) {
        const interleaved = new Float32Array(channels[0].length * channelCount);
        channels.forEach((one, c) =>
          one.forEach((sample, i) => (interleaved[i * channelCount + c] = sample)),
        );
        yield interleaved;
      }
      for (const fault of reader.warnings) warn(work, describeWarning(path, fault));
    } finally {
      reader.close();
    }
  }
  return { sampleRate, channelCount, samples: samples() };
}

async function sourceAt(path: string, flags: Flags, work: WorkOptions): Promise<Source> {
  const { raw: format, rawRate: sampleRate, rawChannels: channelCount } = flags;
  if (sampleRate !== undefined) return { format, sampleRate, channelCount, samples: bytesAt(path) };
  if (path !== '-' && files().stat(path)?.kind === 'file') return fileSource(path, flags, work);
  return openWavStream(bytesAt(path), recordingName(path));
}

function describe(event: LiveEvent, claimed?: string): string {
  if (event.type === 'scores')
    return `  ${event.ranking.map(({ speaker, score }) => `${speaker} ${score.toFixed(2)}`).join(', ')}`;
  if (event.type !== 'decision') return event.type === 'speech-start' ? 'Speech starts.' : 'Speech ends.';
  if (event.reason) return `Unsure: ${UNSURE_TEXTS[event.reason]}`;
  if (event.speaker !== null) return `This is ${event.speaker}.`;
  return claimed === undefined ? 'Nobody enrolled is like enough.' : `Not like enough to ${claimed}.`;
}

/** Resolves to the last decision, once the audio ends. With `flags.speaker`, only that person can be named. */
export async function runLive(
  paths: readonly string[],
  flags: Flags,
): Promise<LiveDecisionEvent | undefined> {
  if (paths.length > 1)
    throw new SonorantError('bad-option', {
      problem: '--live takes one recording.',
      remedy: 'Name one, or - for standard input.',
    });
  checkRawFlags(flags);
  const { falseAcceptRate, threshold, channel, follow, decideWithin, top, speaker } = flags;
  const warned = new Set<string>();
  let last: LiveDecisionEvent | undefined;

  async function print(events: readonly LiveEvent[], work: WorkOptions): Promise<void> {
    for (const event of events) {
      const line = flags.json
        ? JSON.stringify(event)
        : printable(`${event.time.toFixed(2).padStart(8)}  ${describe(event, speaker)}`);
      // A slow reader holds the stream back, where unwritten lines would pile up.
      await new Promise((resolve) => process.stdout.write(`${line}\n`, resolve));
      if (event.type !== 'decision') continue;
      last = event;
      event.warningCodes.forEach((code, i) => {
        if (!warned.has(code)) warn(work, event.warnings[i], code);
        warned.add(code);
      });
    }
  }

  await withWork({ device: flags.device }, async (work) => {
    const model = await recogniserOf(flags, work);
    const gallery = await galleryOf(flags, model);
    await withGalleryErrors(flags, () => gallery.testForms(speaker));
    const others = await backgroundOf(flags, model, work);
    const options = { falseAcceptRate, threshold, channel, follow, decideWithin, top, speaker, others };
    await withOpen(model, work, async (recogniser) => {
      const { samples, ...layout } = await sourceAt(paths[0], flags, work);
      const live = await withRecordings(gallery, recogniser).listen({
        ...options,
        ...layout,
        signal: work.signal,
      });
      for await (const chunk of samples) await print(await live.push(chunk), work);
      await print(await live.finish(), work);
    });
    // An open pipe would keep the process alive after a failure.
  }).finally(() => paths[0] === '-' && process.stdin.destroy());
  return last;
}
