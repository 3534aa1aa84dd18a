// AAC and video, by the browser's own decoders.
import type { Audio } from 'sonorant/audio';

/** The browser decodes a whole file into memory: at 48 kHz in stereo, 23 MB a minute. */
const LONGEST_MINUTES = 30;
const SAMPLE_RATE = 16_000;

/** NaN if the browser cannot read it, and Infinity if its header does not say. */
async function statedSeconds(file: File): Promise<number> {
  const element = document.createElement('audio');
  element.preload = 'metadata';
  element.src = URL.createObjectURL(file);
  await new Promise((resolve) => (element.onloadedmetadata = element.onerror = resolve));
  URL.revokeObjectURL(element.src);
  return element.duration;
}

export async function decodeInBrowser(file: File): Promise<Audio> {
  const seconds = await statedSeconds(file);
  if (Number.isFinite(seconds) && seconds > 60 * LONGEST_MINUTES)
    throw new Error(
      `${file.name}: In this format the page reads up to ${LONGEST_MINUTES} minutes. Save it as MP3, FLAC or WAV.`,
    );
  try {
    const decoded = await new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(
      await file.arrayBuffer(),
    );
    const channels = Array.from({ length: decoded.numberOfChannels }, (_, c) => decoded.getChannelData(c));
    return { sampleRate: SAMPLE_RATE, channels };
  } catch (cause) {
    throw new Error(`${file.name}: This is not audio that this browser can read. Try WAV, FLAC or MP3.`, {
      cause,
    });
  }
}
