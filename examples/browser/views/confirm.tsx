// Asks before anything is erased.
import { signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { editing } from '../state/people.js';
import { stopPlaying } from '../state/player.js';

interface Question {
  readonly title: string;
  readonly detail: string;
  readonly action: string;
  /** What to say afterwards. */
  readonly done: string;
  erase(): Promise<void>;
}

const question = signal<Question>();

/** The second click of a double click lands on whatever the first one put there. */
const once = (action: () => void) => (event: MouseEvent) => event.detail > 1 || action();

/** A handler for the button that asks. */
export const confirming = (asked: Question) => once(() => (question.value = asked));

export function ConfirmDialog() {
  const dialog = useRef<HTMLDialogElement>(null);
  const asked = question.value;
  useLayoutEffect(() => (asked ? dialog.current?.showModal() : undefined), [asked]);

  function close(): void {
    dialog.current?.close();
    question.value = undefined;
  }

  function confirm({ erase, done }: Question): void {
    close();
    stopPlaying();
    document.getElementById('people-title')?.focus(); // The button that asked is about to go.
    void editing.start('Removing', async (run) => {
      await erase();
      run.note('done', done);
    });
  }

  return (
    <dialog ref={dialog} aria-labelledby="question-title" onCancel={close}>
      {asked && (
        <>
          <h2 id="question-title">{asked.title}</h2>
          <p>{asked.detail}</p>
          <div class="actions">
            <button onClick={once(close)}>Keep</button>
            <button class="danger" onClick={once(() => confirm(asked))}>
              {asked.action}
            </button>
          </div>
        </>
      )}
    </dialog>
  );
}
