import { model } from '../state/model.js';
import { gallery } from '../state/people.js';
import { clearTimeline, diarize, diarizeSample, diarizing, peopleCount } from '../state/timeline.js';
import { counted, duration } from '../wording.js';
import { Card, FileButton, JobStatus } from './parts.js';
import { Lanes } from './lanes.js';

const COUNTS = [1, 2, 3, 4, 5, 6, 7, 8];

const onFiles = ([file]: File[]): void => diarize(file);

function setCount({ currentTarget }: { currentTarget: HTMLSelectElement }): void {
  peopleCount.value = Number(currentTarget.value);
  diarize();
}

export function TimelineCard() {
  const timeline = diarizing.result.value;
  return (
    <Card
      id="timeline"
      title="Who spoke when?"
      lead="Give a conversation of any length. People you have added are named."
      onFiles={onFiles}
    >
      <div class="actions counting">
        <FileButton onFiles={onFiles}>Choose a file</FileButton>
        <button onClick={diarizeSample}>Try a sample</button>
        <select aria-label="How many people speak" value={peopleCount.value} onChange={setCount}>
          <option value={0}>Any number of people</option>
          {COUNTS.map((count) => (
            <option key={count} value={count}>
              {counted(count, 'person', 'people')}
            </option>
          ))}
        </select>
      </div>
      <div class="summary" aria-live="polite">
        {timeline && timeline.turns.length > 0 && (
          <>
            <h3>
              {counted(timeline.speakers.length, 'voice')} in {counted(timeline.turns.length, 'turn')}
            </h3>
            <p class="quiet">
              {timeline.file.name}, {duration(timeline.seconds)}. Click a turn to hear it, or move between
              turns with the arrow keys.
            </p>
          </>
        )}
      </div>
      {timeline && timeline.turns.length > 0 && <Lanes timeline={timeline} />}
      {timeline && model.value?.choice === 'starter' && (
        <p class="quiet">
          The starter model often miscounts the voices. Say how many people speak, or choose the neural model.
        </p>
      )}
      {timeline && timeline.among !== gallery.value && (
        <p class="quiet">
          The people or the model have changed since this was made.{' '}
          <button class="link" onClick={() => diarize()}>
            Make it again
          </button>
        </p>
      )}
      <JobStatus job={diarizing} onCancel={clearTimeline} />
    </Card>
  );
}
