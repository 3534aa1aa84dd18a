// Plays one thing at a time.
import { signal } from '@preact/signals';
import { createJob } from './job.js';

/** Whatever stands for the audio that is playing, such as a turn. */
export const playing = signal<unknown>();
export const playedSeconds = signal(0);
export const player = createJob();

export function stopPlaying(): void {
  player.reset();
  playing.value = undefined;
}

async function play(wav: Blob, signal: AbortSignal): Promise<void> {
  const element = new Audio(URL.createObjectURL(wav));
  const timer = setInterval(() => (playedSeconds.value = element.currentTime), 50);
  try {
    await new Promise((resolve, reject) => {
      signal.addEventListener('abort', resolve);
      element.onended = resolve;
      element.play().catch((cause) => reject(new Error('This browser could not play it.', { cause })));
    });
  } finally {
    clearInterval(timer);
    element.pause();
    URL.revokeObjectURL(element.src);
  }
}

/** Plays what `load` gives, or stops it if it is playing. */
export function togglePlaying(key: unknown, load: (signal: AbortSignal) => Blob | Promise<Blob>): void {
  if (playing.peek() === key) return stopPlaying();
  playing.value = key;
  playedSeconds.value = 0;
  void player.start('Playing', async ({ signal }) => {
    try {
      const wav = await load(signal);
      if (!signal.aborted) await play(wav, signal);
    } finally {
      if (!signal.aborted) playing.value = undefined;
    }
  });
}
