import { signal } from '@preact/signals';
import type { Source } from '../audio/clips.js';
import { clearCheck } from '../state/check.js';
import { addRecordings, addSamplePeople, cancelEnrollment, enrolling } from '../state/enrollment.js';
import { createJob } from '../state/job.js';
import { clearLive } from '../state/live.js';
import { changePeople, editing, findPerson, learning, people, tidyName } from '../state/people.js';
import { player } from '../state/player.js';
import { clearTimeline } from '../state/timeline.js';
import { confirming } from './confirm.js';
import { Card, FileButton, JobStatus, Notes } from './parts.js';
import { LONGEST_NAME, PersonRow } from './person-row.js';
import { RecordButton, RecordingMeter } from './recorder.js';

const name = signal('');
const lacksName = signal(false);
const recording = createJob();

/** Takes the name as it stands, before anything is recorded or read. */
function prepare(): ((...sources: Source[]) => void) | undefined {
  const given = tidyName(name.value);
  editing.reset();
  lacksName.value = given === '';
  if (given !== '') return (...sources) => addRecordings(given, sources);
  document.getElementById('name')?.focus();
  return undefined;
}

const onFiles = (files: File[]): void => prepare()?.(...files);

const confirmErasing = confirming({
  title: 'Erase everyone?',
  detail: 'All names, recordings and voices are erased from this browser. It cannot be undone.',
  action: 'Erase',
  done: 'Everyone was erased from this browser.',
  erase() {
    for (const clear of [
      recording.reset,
      cancelEnrollment,
      clearCheck,
      clearLive,
      clearTimeline,
      enrolling.reset,
    ])
      clear();
    name.value = '';
    return changePeople(() => []);
  },
});

function NameField() {
  const known = findPerson(name.value);
  const hint = known
    ? `${known.name} is here already, so this adds to them. For someone else, change the name.`
    : 'Talk for ten seconds or more, about anything. The limit is a minute.';
  return (
    <div class="field">
      <label for="name">Name</label>
      <input
        id="name"
        type="text"
        maxLength={LONGEST_NAME}
        autocomplete="off"
        placeholder="Whose voice is it?"
        aria-describedby="name-hint"
        aria-invalid={lacksName.value}
        value={name.value}
        onInput={({ currentTarget }) => {
          name.value = currentTarget.value;
          lacksName.value = false;
        }}
      />
      <p id="name-hint" class={lacksName.value ? 'invalid' : 'quiet'} aria-live="polite">
        {lacksName.value ? 'Type a name first.' : hint}
      </p>
    </div>
  );
}

export function PeopleCard() {
  const all = people.value;
  return (
    <Card id="people" title="People" lead="Add the voices that the page should know." onFiles={onFiles}>
      <NameField />
      <div class="actions">
        <RecordButton owner="people" job={recording} prepare={prepare} />
        <FileButton
          multiple
          isReady={() => tidyName(name.value) !== '' || prepare() !== undefined}
          onFiles={onFiles}
        >
          Choose files
        </FileButton>
      </div>
      <RecordingMeter owner="people" job={recording} />
      <JobStatus job={enrolling} onCancel={cancelEnrollment} />
      {all?.length === 0 && !enrolling.progress.value && (
        <div class="empty">
          <p>No microphone or recordings at hand?</p>
          <button onClick={addSamplePeople}>Add three robot voices</button>
        </div>
      )}
      <ul class="people" aria-label="People who have been added">
        {all?.map((person) => (
          <PersonRow key={person.id} person={person} />
        ))}
      </ul>
      <JobStatus job={learning} />
      <Notes notes={[...editing.notes.value, ...player.notes.value]} />
      <p class="quiet kept">
        Names and recordings are kept in this browser, and nowhere else.{' '}
        {!!all?.length && (
          <button class="link" onClick={confirmErasing}>
            Erase everyone
          </button>
        )}
      </p>
    </Card>
  );
}
