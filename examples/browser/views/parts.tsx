// The small pieces that every card is made of.
import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import type { Job, Note } from '../state/job.js';
import { findPerson } from '../state/people.js';
import { playing, togglePlaying } from '../state/player.js';

const COLOURS = 8;

/** The class that gives a person their colour. Anyone else is grey. */
export function colourOf(name: string | null | undefined): string {
  const person = name ? findPerson(name) : undefined;
  return person ? `colour-${person.number % COLOURS}` : 'colour-none';
}

export function Avatar({ name }: { name?: string | null }) {
  const [first] = new Intl.Segmenter().segment(name ?? '?');
  return (
    <span class={`avatar ${colourOf(name)}`} aria-hidden="true">
      {first.segment.toUpperCase()}
    </span>
  );
}

interface CardProps {
  readonly id: string;
  readonly title: string;
  readonly lead: string;
  /** Takes files that are dropped on the card. */
  readonly onFiles?: (files: File[]) => void;
  readonly children: ComponentChildren;
}

export function Card({ id, title, lead, onFiles, children }: CardProps) {
  const isOver = useSignal(false);
  function onDrag(event: DragEvent): void {
    if (!onFiles || !event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    isOver.value = event.type === 'dragover';
    if (event.type === 'drop' && event.dataTransfer.files.length > 0) onFiles([...event.dataTransfer.files]);
  }
  return (
    <section
      id={id}
      class={isOver.value ? 'dropping' : ''}
      aria-labelledby={`${id}-title`}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      <div>
        <h2 id={`${id}-title`} tabIndex={-1}>
          {title}
        </h2>
        <p class="quiet">{lead}</p>
      </div>
      {children}
    </section>
  );
}

interface FileButtonProps {
  readonly multiple?: boolean;
  readonly accept?: string;
  /** Returning false keeps the chooser shut. */
  readonly isReady?: () => boolean;
  readonly onFiles: (files: File[]) => void;
  readonly children: ComponentChildren;
}

export function FileButton({ multiple, accept, isReady, onFiles, children }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  function onChange({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = ''; // The same file may be chosen again.
    if (files.length > 0) onFiles(files);
  }
  return (
    <>
      <button onClick={() => isReady?.() === false || input.current?.click()}>{children}</button>
      <input ref={input} type="file" hidden multiple={multiple} accept={accept} onChange={onChange} />
    </>
  );
}

export function PlayButton({ file }: { file: File }) {
  const isPlaying = playing.value === file;
  return (
    <button
      class={`icon ${isPlaying ? 'stop' : 'play'}`}
      aria-label={`${isPlaying ? 'Stop' : 'Play'} ${file.name}`}
      onClick={() => togglePlaying(file, () => file)}
    />
  );
}

export function Notes({ notes }: { notes: readonly Note[] }) {
  return (
    <div class="notes" aria-live="polite">
      {notes.map(({ kind, text }) => (
        <p key={text} class={kind}>
          {text}
        </p>
      ))}
    </div>
  );
}

/** A job's progress while it runs, and its notes. */
export function JobStatus({ job, onCancel }: { job: Job<unknown>; onCancel?: () => void }) {
  const progress = job.progress.value;
  return (
    <>
      <div class="working" aria-live="polite">
        {progress && (
          <>
            <span>
              {progress.label}…
              {progress.share !== undefined && (
                <span aria-hidden="true"> {Math.floor(100 * progress.share)}%</span>
              )}
            </span>
            {onCancel && (
              <button class="link" onClick={onCancel}>
                Cancel
              </button>
            )}
            {progress.share === undefined ? (
              <progress key="unknown" aria-label={progress.label} />
            ) : (
              <progress key="known" aria-label={progress.label} value={progress.share} />
            )}
          </>
        )}
      </div>
      <Notes notes={job.notes.value} />
    </>
  );
}
