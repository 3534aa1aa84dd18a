// One person, who opens to show their recordings.
import { useSignal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { failureOf, removePerson, removeTake, renamePerson } from '../state/people.js';
import type { Person, Take } from '../state/storage.js';
import { counted, duration, plainError } from '../wording.js';
import { confirming } from './confirm.js';
import { Avatar, PlayButton } from './parts.js';

export const LONGEST_NAME = 60;

function RenameForm({ person, onClose }: { person: Person; onClose: () => void }) {
  const input = useRef<HTMLInputElement>(null);
  const problem = useSignal('');
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);
  function onSubmit(event: Event): void {
    event.preventDefault();
    renamePerson(person.id, input.current?.value ?? '').then(
      onClose,
      (error) => (problem.value = plainError(error)),
    );
  }
  return (
    <form onSubmit={onSubmit} onKeyDown={({ key }) => key === 'Escape' && onClose()}>
      <input
        ref={input}
        type="text"
        aria-label={`New name for ${person.name}`}
        maxLength={LONGEST_NAME}
        defaultValue={person.name}
      />
      <button>Save</button>
      <button type="button" class="link" onClick={onClose}>
        Cancel
      </button>
      <p class="invalid" role="alert">
        {problem.value}
      </p>
    </form>
  );
}

function TakeRow({ person: { id, name, takes }, take }: { person: Person; take: Take }) {
  const { file, seconds } = take;
  const remove = confirming({
    title: `Remove ${file.name}?`,
    detail:
      takes.length > 1
        ? `${name}’s voice is learnt again without it.`
        : `It is ${name}’s only recording, so ${name} is removed too.`,
    action: 'Remove',
    done: `Removed ${file.name} from ${name}.`,
    erase: () => removeTake(id, take.id),
  });
  return (
    <li>
      <PlayButton file={file} />
      <span>
        {file.name} <small>({duration(seconds)})</small>
      </span>
      <button class="link" aria-label={`Remove ${file.name} from ${name}`} onClick={remove}>
        Remove
      </button>
    </li>
  );
}

export function PersonRow({ person }: { person: Person }) {
  const { id, name, takes } = person;
  const [isOpen, isRenaming] = [useSignal(false), useSignal(false)];
  const renameButton = useRef<HTMLButtonElement>(null);
  const seconds = takes.reduce((total, take) => total + take.seconds, 0);
  const failure = failureOf(person);
  const remove = confirming({
    title: `Remove ${name}?`,
    detail: `Their voice and ${counted(takes.length, 'recording')} are erased from this browser.`,
    action: 'Remove',
    done: `Removed ${name}.`,
    erase: () => removePerson(id),
  });
  function closeForm(): void {
    isRenaming.value = false;
    renameButton.current?.focus();
  }
  return (
    <li>
      <div class="person">
        <Avatar name={name} />
        <div>
          <b>{name}</b>
          <button
            class="link opener"
            aria-expanded={isOpen.value}
            aria-label={`${counted(takes.length, 'recording')} of ${name}, ${duration(seconds)}`}
            onClick={() => (isOpen.value = !isOpen.value)}
          >
            {counted(takes.length, 'recording')}, {duration(seconds)}
          </button>
        </div>
        <button
          ref={renameButton}
          class="icon rename"
          title="Rename"
          aria-label={`Rename ${name}`}
          onClick={() => (isRenaming.value = true)}
        />
        <button class="icon remove" title="Remove" aria-label={`Remove ${name}`} onClick={remove} />
      </div>
      {isRenaming.value && <RenameForm person={person} onClose={closeForm} />}
      {failure && <p class="invalid">Left out with this model. {failure}</p>}
      {isOpen.value && (
        <ul class="takes">
          {takes.map((take) => (
            <TakeRow key={take.id} person={person} take={take} />
          ))}
        </ul>
      )}
    </li>
  );
}
