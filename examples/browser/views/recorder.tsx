// The Record button, and what shows while the page listens.
import { useComputed } from '@preact/signals';
import { useEffect, useRef } from 'preact/hooks';
import { LONGEST_CLIP_SECONDS, type Source } from '../audio/clips.js';
import { createSpectrogram } from '../audio/spectrogram.js';
import type { Job } from '../state/job.js';
import { heardSeconds, listening, record, type Listening } from '../state/listening.js';
import { clock } from '../wording.js';
import { Notes } from './parts.js';

export function Spectrogram({ of: { listeners } }: { of: Listening }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const draw = createSpectrogram(canvas.current as HTMLCanvasElement);
    listeners.add(draw);
    return () => void listeners.delete(draw);
  }, [listeners]);
  return (
    <canvas ref={canvas} width={600} height={80} role="img" aria-label="A moving picture of the sound" />
  );
}

interface RecorderProps {
  readonly owner: string;
  readonly job: Job<void>;
  /** Called as recording begins. It gives what will take the recording, or undefined to refuse. */
  readonly prepare: () => ((recording: Source) => void) | undefined;
}

export function RecordButton({ owner, job, prepare }: RecorderProps) {
  const heard = listening.value?.owner === owner ? listening.value : undefined;
  function start(): void {
    const take = prepare();
    if (!take) return;
    void job.start('Recording', async (run) => {
      const { isFull, ...recording } = await record(owner, run.signal);
      if (isFull) run.note('warning', 'The recording stopped at its limit of one minute.');
      if (!run.signal.aborted) take(recording);
    });
  }
  return (
    <button class={`primary ${heard ? 'stop' : 'record'}`} onClick={heard ? heard.stop : start}>
      {heard ? 'Stop' : 'Record'}
    </button>
  );
}

export function RecordingMeter({ owner, job }: Omit<RecorderProps, 'prepare'>) {
  const seconds = useComputed(() => Math.floor(heardSeconds.value)).value;
  return (
    <>
      {listening.value?.owner === owner && (
        <div class="meter">
          <Spectrogram of={listening.value} />
          <progress aria-label="Time recorded" value={seconds} max={LONGEST_CLIP_SECONDS} />
          <p role="timer">
            <b>{clock(seconds)}</b> of {clock(LONGEST_CLIP_SECONDS)} at most
          </p>
        </div>
      )}
      <Notes notes={job.notes.value} />
    </>
  );
}
