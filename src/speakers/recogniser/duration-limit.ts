// Refuses long audio as it is decoded. A header can lie, and a few kilobytes of a compressed file can hold hours.
import type { AudioReader } from '../../audio/open-audio.js';
import { SonorantError } from '../../core/errors.js';
import { checkNumber } from '../../core/options.js';
import { formatCount } from '../../core/text/text.js';

/** Stereo at 96 kHz. Denser audio takes longer to decode, so less of it is allowed. */
const FULL_SAMPLES_A_SECOND = 192_000;

type Layout = Pick<AudioReader, 'sampleRate' | 'channelCount'>;

export function checkSeconds(seconds: number, layout: Layout, where: string, maxSeconds = Infinity): void {
  if (maxSeconds === Infinity) return;
  const { sampleRate, channelCount } = layout;
  const share = Math.min(FULL_SAMPLES_A_SECOND / (sampleRate * channelCount), 1);
  const most = checkNumber('maxSeconds', maxSeconds, 0) * share;
  if (seconds <= most) return;
  const dense = share < 1 ? ` for ${channelCount}-channel audio at ${formatCount(sampleRate)} Hz` : '';
  throw new SonorantError('limit', {
    where,
    problem: `It is longer than the limit of ${+most.toFixed(1)} s${dense}.`,
    remedy: 'Give a shorter recording, or raise `maxSeconds`.',
    reason: 'too-long',
  });
}

export function limitedReader(reader: AudioReader, where: string, maxSeconds?: number): AudioReader {
  return {
    ...reader,
    async *chunks(range = {}) {
      let length = 0;
      for await (const chunk of reader.chunks(range)) {
        length += chunk[0].length;
        // Resampling may round the length up by one.
        checkSeconds((length - 1) / (range.sampleRate ?? reader.sampleRate), reader, where, maxSeconds);
        yield chunk;
      }
    },
  };
}
