import { check, checking, checkSample, claimedId, clearCheck, falseAcceptRate } from '../state/check.js';
import { createJob } from '../state/job.js';
import { model } from '../state/model.js';
import { people } from '../state/people.js';
import { Card, FileButton, JobStatus } from './parts.js';
import { RecordButton, RecordingMeter } from './recorder.js';
import { Verdict } from './verdict.js';

const STRANGERS = [20, 100, 1000];
const recording = createJob();

/** A file or a sample replaces a recording that is under way. */
function instead(action: () => void): void {
  recording.reset();
  action();
}

const onFiles = ([file]: File[]): void => instead(() => check(file));

function prepare(): typeof check {
  clearCheck();
  return check;
}

export function CheckCard() {
  const answer = checking.result.value;
  const all = people.value ?? [];
  return (
    <Card
      id="check"
      title="Whose voice is this?"
      lead="Say something new, for three seconds or more. The limit is a minute."
      onFiles={onFiles}
    >
      <div class="actions">
        <RecordButton owner="check" job={recording} prepare={prepare} />
        <FileButton onFiles={onFiles}>Choose a file</FileButton>
        <button onClick={() => instead(checkSample)}>Try a sample</button>
      </div>
      <div class="options">
        <label class="field">
          Question
          <select
            id="question"
            value={all.some(({ id }) => id === claimedId.value) ? claimedId.value : ''}
            onChange={({ currentTarget }) => (claimedId.value = currentTarget.value)}
          >
            <option value="">Who is it?</option>
            {all.map(({ id, name }) => (
              <option key={id} value={id}>
                Is it {name}?
              </option>
            ))}
          </select>
        </label>
        <label class="field">
          Strangers who may pass
          <select
            id="strictness"
            value={falseAcceptRate.value}
            onChange={({ currentTarget }) => (falseAcceptRate.value = Number(currentTarget.value))}
          >
            {STRANGERS.map((count) => (
              <option key={count} value={1 / count}>
                1 in {count.toLocaleString('en')}
              </option>
            ))}
          </select>
        </label>
      </div>
      <RecordingMeter owner="check" job={recording} />
      <div id="result" aria-live="polite">
        {answer && <Verdict answer={answer} />}
      </div>
      {answer && answer.decision !== 'accept' && model.value?.choice === 'starter' && (
        <p class="quiet">
          The starter model often misses a voice from another day or microphone. The neural model seldom does.
        </p>
      )}
      <JobStatus job={checking} onCancel={clearCheck} />
      {!answer && !checking.progress.value && !recording.progress.value && (
        <p class="placeholder quiet">The answer appears here. You can also drop a file on this card.</p>
      )}
    </Card>
  );
}
