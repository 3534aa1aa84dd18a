import { SonorantError } from '../core/errors.js';
import type { ByteSource } from '../core/files.js';
import { damaged, peek, tagAt, type Decoder } from './decoder.js';
import { openFlac } from './formats/flac.js';
import { openOgg } from './formats/ogg.js';
import { openWav } from './formats/wav.js';

export function openDecoder(source: ByteSource): Promise<Decoder> {
  if (source.size === 0) throw damaged(source, 'The file is empty.');
  const head = tagAt(peek(source, 0, 12), 0, 12);
  const open = /^(RIFF|RIFX|RF64|BW64)....WAVE/s.test(head)
    ? openWav
    : head.startsWith('fLaC')
      ? openFlac
      : head.startsWith('OggS')
        ? openOgg
        : undefined;
  const decoder = open?.(source);
  if (decoder) return Promise.resolve(decoder);
  throw new SonorantError('bad-file', {
    where: source.name,
    problem: 'This is not audio in a known format.',
    remedy: 'Convert it to WAV.',
  });
}
