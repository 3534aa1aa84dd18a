import { SonorantError } from '../../core/errors.js';
import { readNpyHeader } from '../../core/io/npy.js';
import { checkInteger } from '../../core/options.js';
import { HIGHEST_SAMPLE_RATE } from '../audio.js';
import type { AudioSource, Decoder } from '../decoder.js';
import { pcmDecoder, type SampleType } from './pcm.js';

/** More columns than this are taken for features, not channels. */
const MOST_CHANNELS = 8;
const SAMPLE_TYPES = new Map<string, SampleType>([
  ['f2', 'f16'],
  ['f4', 'f32'],
  ['f8', 'f64'],
  ['i1', 'i8'],
  ['i2', 'i16'],
  ['i4', 'i32'],
  ['u1', 'u8'],
]);

/** Samples, channels × samples or samples × channels: the longer axis is time. Integers are scaled as in WAV. */
export function openNpyWaveform(source: AudioSource, sampleRate: number | undefined): Decoder {
  const { descr, fortranOrder, shape, offset } = readNpyHeader(source);
  const where = source.name;
  const type = SAMPLE_TYPES.get(descr.replace(/^[<>|=]/, ''));
  const [rows = 0, cols = 1] = shape;
  const channelCount = shape.length === 2 ? Math.min(rows, cols) : 1;
  if (!type || shape.length === 0 || shape.length > 2 || channelCount > MOST_CHANNELS) {
    throw new SonorantError('bad-file', {
      where,
      problem: `An array of type ${descr} and shape (${shape.join(', ')}) is not a waveform.`,
      remedy: `Save floats, or integers of up to 32 bits, with one axis for time and at most ${MOST_CHANNELS} channels.`,
    });
  }
  if (sampleRate === undefined) {
    throw new SonorantError('bad-option', {
      where,
      problem: 'A .npy waveform does not state its sample rate.',
      remedy: 'Give it with `npyRate`.',
    });
  }
  checkInteger('npyRate', sampleRate, 1, HIGHEST_SAMPLE_RATE);
  const isTimeFirst = shape.length === 1 || rows >= cols;
  return pcmDecoder(source, {
    format: 'npy',
    sampleRate,
    channelCount,
    type,
    littleEndian: !descr.startsWith('>'),
    offset,
    length: isTimeFirst ? rows : cols,
    planar: isTimeFirst === fortranOrder,
  });
}
