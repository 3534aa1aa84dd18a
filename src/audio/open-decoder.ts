// Recognises a file by its content.
import { SonorantError } from '../core/errors.js';
import { sliceSource, type ByteSource } from '../core/io/files.js';
import { damaged, endOf, lostSamples, peek, tagAt, type AudioSource, type Decoder } from './decoder.js';
import { openAiff } from './formats/aiff.js';
import { openAu } from './formats/au.js';
import { openWithFfmpeg } from './formats/ffmpeg/ffmpeg.js';
import { openFlac } from './formats/flac.js';
import { openMp3 } from './formats/mp3/mp3.js';
import { openNpyWaveform } from './formats/npy-waveform.js';
import { openOgg } from './formats/ogg/ogg.js';
import { openSphere } from './formats/sphere.js';
import { ID3_HEADER_BYTES, id3Size } from './formats/tags.js';
import { openWav } from './formats/wav.js';

/** Gives undefined for a codec that it leaves to ffmpeg. */
type Opener = (source: AudioSource, npyRate?: number) => Decoder | undefined | Promise<Decoder>;

const SIGNATURES: readonly (readonly [RegExp, Opener])[] = [
  [/^(RIFF|RIFX|RF64|BW64)....WAVE/s, openWav],
  [/^fLaC/, openFlac],
  [/^OggS/, openOgg],
  [/^FORM....AIF[FC]/s, openAiff],
  [/^NIST_1A/, openSphere],
  [/^\.snd/, openAu],
  [/^\x93NUMPY/, openNpyWaveform],
  [/^\xff/, openMp3],
];

const MOST_LEADING_TAGS = 16;
const LONGEST_TAG_PADDING = 1 << 16;
const TEXT_PROBE_BYTES = 512;

/** The file without any ID3 tags in front. */
function untagged(source: AudioSource): AudioSource {
  let offset = 0;
  for (let count = 0; count < MOST_LEADING_TAGS; count++) {
    const size = id3Size(peek(source, offset, ID3_HEADER_BYTES));
    if (size === 0) break;
    offset += size;
    offset += Math.max(
      0,
      peek(source, offset, LONGEST_TAG_PADDING).findIndex((byte) => byte !== 0),
    );
  }
  if (offset >= source.size)
    throw damaged(source, offset === 0 ? 'The file is empty.' : 'The file ends with its ID3 tag.');
  const { salvage, places } = source;
  return offset === 0 ? source : { ...sliceSource(source, offset, source.size - offset), salvage, places };
}

/** Text is never audio. To ffmpeg it might be a playlist, which would have it open other files. */
function refuseText(source: ByteSource): void {
  const head = peek(source, 0, TEXT_PROBE_BYTES);
  const text = tagAt(head, 0, head.length);
  const isPlaylist = /^(\xef\xbb\xbf)?\s*(#EXTM3U|ffconcat|<)/.test(text) || /<MPD/i.test(text);
  if (!isPlaylist && head.some((byte) => byte < 9 || (byte > 13 && byte < 32))) return;
  const isPointer = text.startsWith('version https://git-lfs');
  throw new SonorantError('bad-file', {
    where: source.name,
    problem: `The file holds ${isPointer ? 'a Git LFS pointer' : 'text'}, not audio.`,
    remedy: isPointer ? 'Fetch the audio with `git lfs pull`.' : 'Check the path, or fetch the file again.',
    reason: 'not-audio',
  });
}

async function recognise(whole: AudioSource, npyRate?: number): Promise<Decoder> {
  const source = untagged(whole);
  const head = tagAt(peek(source, 0, 12), 0, 12);
  const decoder = await SIGNATURES.find(([signature]) => signature.test(head))?.[1](source, npyRate);
  if (decoder) return decoder;
  refuseText(source);
  return openWithFfmpeg(whole);
}

export async function openDecoder(source: AudioSource, npyRate?: number): Promise<Decoder> {
  const decoder = await recognise(source, npyRate);
  if (!source.salvage) return decoder;
  return {
    ...decoder,
    // Damage that the format cannot read on from ends the recording.
    async *blocks(from) {
      let end = 0;
      try {
        for await (const block of decoder.blocks(from)) {
          end = endOf(block);
          yield block;
        }
      } catch (error) {
        if (!(error instanceof SonorantError) || error.code !== 'bad-file' || end === 0) throw error;
        yield* lostSamples(source, error, end, end, decoder.channelCount);
      }
    },
  };
}
