import { listening } from '../state/listening.js';
import {
  following,
  followMicrophone,
  followSample,
  liveTurns,
  now,
  stopFollowing,
  type LiveDecision,
} from '../state/live.js';
import { clock } from '../wording.js';
import { Avatar, Card, colourOf, JobStatus, Notes } from './parts.js';
import { Spectrogram } from './recorder.js';

function nameOf({ decision, speaker }: LiveDecision): string {
  return speaker ?? (decision === 'reject' ? 'Someone else' : 'Not sure yet');
}

function Now() {
  const speech = now.value;
  const decision = speech?.decision;
  return (
    <div class={`now ${colourOf(decision?.speaker)} ${speech ? 'speaking' : ''}`}>
      <Avatar name={decision?.speaker} />
      <b>{decision ? nameOf(decision) : speech ? 'Someone is speaking…' : 'Nobody is speaking'}</b>
    </div>
  );
}

export function LiveCard() {
  const isOn = following.progress.value !== undefined;
  const heard = listening.value?.owner === 'live' ? listening.value : undefined;
  return (
    <Card
      id="live"
      title="Who is speaking now?"
      lead="Take turns talking, and the name follows. Nothing is kept."
    >
      <div class="actions">
        <button
          class={`primary ${isOn ? 'stop' : 'record'}`}
          onClick={isOn ? stopFollowing : followMicrophone}
        >
          {isOn ? 'Stop' : 'Listen'}
        </button>
        <button onClick={followSample}>Play a sample</button>
      </div>
      {heard ? (
        <>
          <div class="stage">
            <Spectrogram of={heard} />
            <Now />
          </div>
          <Notes notes={following.notes.value} />
        </>
      ) : (
        <JobStatus job={following} />
      )}
      {/* Read aloud in place of the name above, which changes at every pause. */}
      <div class="log" role="log" aria-label="Latest speakers">
        {liveTurns.value.map((turn) => (
          <span key={turn.time} class={`chip ${colourOf(turn.speaker)}`}>
            <small>{clock(turn.start)}</small> <b>{nameOf(turn)}</b>
          </span>
        ))}
      </div>
    </Card>
  );
}
