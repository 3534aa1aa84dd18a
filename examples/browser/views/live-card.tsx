import { listening } from '../state/listening.js';
import {
  candidates,
  following,
  followMicrophone,
  followSample,
  liveTurns,
  speech,
  stopFollowing,
  type Speech,
} from '../state/live.js';
import { model } from '../state/model.js';
import { clock } from '../wording.js';
import { Bars, MOST_BARS } from './bars.js';
import { Avatar, Card, colourOf, JobStatus, Notes } from './parts.js';
import { Spectrogram } from './recorder.js';

const STRANGER = 'Someone else';

function wordsOf({ isOver, decision, scores }: Speech): [headline: string, detail: string] {
  if (decision && decision.decision !== 'unsure')
    return [decision.speaker ?? STRANGER, isOver ? 'spoke last' : 'is speaking'];
  const closest = scores?.ranking[0].speaker;
  if (isOver) return ['Not sure', closest ? `The closest was ${closest}` : 'Too little speech to tell'];
  return ['Listening…', closest ? `Closest so far: ${closest}` : 'Someone is speaking'];
}

function Now() {
  const latest = speech.value;
  const name = latest?.decision?.speaker;
  const [headline, detail] = latest ? wordsOf(latest) : ['Listening…', 'Nobody has spoken yet'];
  return (
    <div class={`now ${colourOf(name)} ${latest?.isOver === false ? 'speaking' : ''}`}>
      <Avatar name={name} />
      <p>
        <b>{headline}</b> <small>{detail}</small>
      </p>
    </div>
  );
}

/** In the list's order, so that the rows keep their places as the scores move. */
function RunningScores() {
  const { ranking = [], threshold = 0 } = speech.value?.scores ?? {};
  const rows = candidates.value
    .map((speaker) => ({ speaker, score: ranking.find((one) => one.speaker === speaker)?.score }))
    .filter(({ score }) => ranking.length === 0 || score !== undefined);
  const scoreUnit = model.value?.recogniser.model.impostors.tailScale ?? 1;
  return <Bars rows={rows.slice(0, MOST_BARS)} threshold={threshold} scoreUnit={scoreUnit} />;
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
            <RunningScores />
          </div>
          <Notes notes={following.notes.value} />
        </>
      ) : (
        <JobStatus job={following} />
      )}
      {!isOn && <p class="placeholder quiet">The sound and the speaker’s name appear here as you talk.</p>}
      {/* Read aloud in place of the name above, which changes more often. */}
      <div class="log" role="log" aria-label="Latest speakers">
        {liveTurns.value.map((turn) => (
          <span key={turn.time} class={`chip ${colourOf(turn.speaker)}`}>
            <small>{clock(turn.start)}</small> <b>{turn.speaker ?? STRANGER}</b>
          </span>
        ))}
      </div>
    </Card>
  );
}
