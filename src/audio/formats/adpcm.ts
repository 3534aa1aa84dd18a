// The two 4-bit ADPCM codecs of WAV files. Each block resets the decoder, so any block can be read alone.
import { clamp } from '../../numeric/clamp.js';
import { BLOCK_SAMPLES, damaged, damagedAt, viewOf, type AudioSource, type Decoder } from '../decoder.js';
import { endingOf } from './pcm.js';

export interface AdpcmLayout {
  readonly kind: 'ima' | 'microsoft';
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly offset: number;
  readonly size: number;
  readonly blockBytes: number;
  readonly statedLength?: number;
  /** Why the file may be incomplete. */
  readonly doubt?: string;
  /** The format chunk, in which Microsoft's codec lists its predictors. */
  readonly format: DataView;
}

const IMA_STEPS = [
  7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97,
  107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724,
  796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026,
  4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500,
  20350, 22385, 24623, 27086, 29794, 32767,
];
const IMA_MOVES = [-1, -1, -1, -1, 2, 4, 6, 8];
const MICROSOFT_GROWTH = [230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230];

/** Fills `out` from one block. False if the block's header is impossible. */
type BlockDecoder = (block: DataView, channel: number, layout: AdpcmLayout, out: Float32Array) => boolean;

const decodeIma: BlockDecoder = (block, channel, { channelCount }, out) => {
  let sample = block.getInt16(4 * channel, true);
  let index = block.getUint8(4 * channel + 2);
  if (index >= IMA_STEPS.length) return false;
  out[0] = sample / 32768;
  for (let i = 0; i < out.length - 1; i++) {
    // Channels are interleaved four bytes at a time, low nibble first.
    const byte = block.getUint8(4 * (channelCount * (1 + (i >> 3)) + channel) + ((i >> 1) & 3));
    const code = i & 1 ? byte >> 4 : byte & 15;
    const step = IMA_STEPS[index];
    const change =
      (step >> 3) + (code & 1 ? step >> 2 : 0) + (code & 2 ? step >> 1 : 0) + (code & 4 ? step : 0);
    sample = clamp(code & 8 ? sample - change : sample + change, -32768, 32767);
    index = clamp(index + IMA_MOVES[code & 7], 0, IMA_STEPS.length - 1);
    out[i + 1] = sample / 32768;
  }
  return true;
};

const decodeMicrosoft: BlockDecoder = (block, channel, { channelCount, format }, out) => {
  const predictor = 22 + 4 * block.getUint8(channel);
  if (predictor + 4 > format.byteLength) return false;
  const [lastWeight, earlierWeight] = [0, 2].map((at) => format.getInt16(predictor + at, true));
  const field = (place: number): number => block.getInt16(channelCount * (1 + 2 * place) + 2 * channel, true);
  let [step, last, earlier] = [field(0), field(1), field(2)];
  out[0] = earlier / 32768;
  out[1] = last / 32768;
  for (let i = 2, half = 14 * channelCount + channel; i < out.length; i++, half += channelCount) {
    const byte = block.getUint8(half >> 1);
    const code = half & 1 ? byte & 15 : byte >> 4;
    const predicted = (last * lastWeight + earlier * earlierWeight) >> 8;
    earlier = last;
    last = clamp(predicted + ((code << 28) >> 28) * step, -32768, 32767);
    step = clamp((MICROSOFT_GROWTH[code] * step) >> 8, 16, 1 << 21);
    out[i] = last / 32768;
  }
  return true;
};

function samplesIn(bytes: number, { kind, channelCount }: AdpcmLayout): number {
  const each = bytes / channelCount;
  if (kind === 'ima') return each < 4 ? 0 : 1 + 8 * Math.floor(each / 4 - 1);
  return each < 7 ? 0 : 2 + Math.floor(2 * (each - 7));
}

export function adpcmDecoder(source: AudioSource, layout: AdpcmLayout): Decoder {
  const { sampleRate, channelCount, offset, blockBytes, statedLength = 0 } = layout;
  const size = Math.min(layout.size, source.size - offset);
  const perBlock = samplesIn(blockBytes, layout);
  if (perBlock === 0) throw damaged(source, `An ADPCM block cannot be ${blockBytes} bytes long.`);
  const lengthOf = (bytes: number): number =>
    Math.floor(bytes / blockBytes) * perBlock + samplesIn(bytes % blockBytes, layout);
  const coded = lengthOf(size);
  // The stated length is often wrong, so it is only used to trim the last block's padding.
  const length = statedLength <= coded && statedLength > Math.max(coded - perBlock, 0) ? statedLength : coded;
  const ending = endingOf(source, length, size < layout.size ? lengthOf(layout.size) : length, layout.doubt);
  const decode = layout.kind === 'ima' ? decodeIma : decodeMicrosoft;
  const step = Math.ceil(BLOCK_SAMPLES / channelCount / perBlock) * perBlock;
  return {
    format: 'wav',
    sampleRate,
    channelCount,
    seekCost: 0,
    *blocks(from) {
      const first = Math.max(0, Math.min(from, length - 1));
      for (let start = first - (first % perBlock); start < length; start += step) {
        const count = Math.min(step, length - start);
        const channels = Array.from({ length: channelCount }, () => new Float32Array(count));
        for (let done = 0; done < count; done += perBlock) {
          const at = ((start + done) / perBlock) * blockBytes;
          const block = viewOf(source.read(offset + at, Math.min(blockBytes, size - at)));
          if (!channels.every((out, c) => decode(block, c, layout, out.subarray(done, done + perBlock))))
            throw damagedAt(source, start + done, 'An ADPCM block has an impossible header');
        }
        yield { start, channels };
      }
      yield* ending;
    },
  };
}
