import type { ReadAudioOptions } from '../../audio/open-audio.js';
import type { AudioWarning } from '../../audio/warnings.js';
import { defineTask } from '../../core/work/executor.js';
import type { Utterance } from '../corpus.js';
import { openUtterance } from '../utterance-audio.js';
import { utteranceFeatureShape } from '../utterance-features.js';
import { utteranceKey } from '../utterance-key.js';

export type Reading = Pick<ReadAudioOptions, 'sampleRate' | 'channel'>;

export interface Measured {
  /** Samples, or frames of precomputed features. */
  readonly length: number;
  /** The other axes: channels, or the shape of a frame. */
  readonly width: readonly number[];
  /** Precomputed features have none. */
  readonly sampleRate?: number;
  readonly warnings?: readonly AudioWarning[];
}

async function measure(utterance: Utterance, reading: Reading): Promise<Measured> {
  if (utterance.timeAxis) {
    const [length, ...width] = utteranceFeatureShape(utterance);
    return { length, width };
  }
  const reader = await openUtterance(utterance);
  try {
    let [length, channels] = [0, 0];
    for await (const chunk of reader.chunks(reading))
      [length, channels] = [length + chunk[0].length, chunk.length];
    return {
      length,
      width: [channels],
      sampleRate: reading.sampleRate ?? reader.sampleRate,
      warnings: reader.warnings,
    };
  } finally {
    reader.close();
  }
}

export const measureUtterances = defineTask(
  import.meta.url,
  'measureUtterances',
  async ({ utterances, reading }: { utterances: Utterance[]; reading: Reading }) => {
    const measured = [];
    for (const utterance of utterances) {
      measured.push({ ...(await measure(utterance, reading)), key: utteranceKey(utterance) });
    }
    return measured;
  },
);
