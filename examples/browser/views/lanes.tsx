// A lane for each voice, with a button for each turn.
import { useSignal } from '@preact/signals';
import { playedSeconds, playing } from '../state/player.js';
import { playTurn, type Timeline, type Turn } from '../state/timeline.js';
import { clock, duration } from '../wording.js';
import { colourOf } from './parts.js';
import { percent, Zoom } from './zoom.js';

function Playhead({ timeline: { turns, seconds } }: { timeline: Timeline }) {
  const turn = playing.value as Turn;
  return turns.includes(turn) ? (
    <span
      class={`playhead ${playedSeconds.value === 0 ? 'seeking' : ''}`}
      style={{ left: percent((turn.start + playedSeconds.value) / seconds) }}
    />
  ) : null;
}

export function Lanes({ timeline }: { timeline: Timeline }) {
  const { speakers, turns, seconds, file } = timeline;
  const focused = useSignal(0);
  let strangers = 0;
  const lanes = new Map(
    speakers.map(({ name, isEnrolled, seconds }, place) => [
      name,
      {
        place,
        seconds,
        label: isEnrolled ? name : `Unknown voice ${++strangers}`,
        colour: colourOf(isEnrolled ? name : null),
      },
    ]),
  );

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const places: Record<string, number> = {
      ArrowLeft: focused.value - 1,
      ArrowRight: focused.value + 1,
      Home: 0,
      End: turns.length - 1,
    };
    if (!(event.key in places)) return;
    event.preventDefault();
    event.currentTarget.querySelectorAll('button')[places[event.key]]?.focus();
  }

  return (
    <Zoom seconds={seconds}>
      <div class="lanes" role="toolbar" aria-label="Turns, in order" onKeyDown={onKeyDown}>
        {[...lanes].map(([name, { label, colour, seconds }]) => (
          <div key={name} class={`lane ${colour}`}>
            <span>
              <b>{label}</b> <small>({duration(seconds)})</small>
            </span>
          </div>
        ))}
        {turns.map((turn, i) => {
          const { place, label, colour } = lanes.get(turn.speaker) ?? {};
          const name = `${label}, ${clock(turn.start)} to ${clock(turn.end)}`;
          return (
            <button
              key={i}
              class={`turn ${colour}`}
              style={{
                '--lane': place,
                left: percent(turn.start / seconds),
                width: percent((turn.end - turn.start) / seconds),
              }}
              title={name}
              aria-label={name}
              aria-pressed={playing.value === turn}
              tabIndex={i === focused.value ? 0 : -1}
              onFocus={() => (focused.value = i)}
              onClick={() => playTurn(file, turn)}
            />
          );
        })}
        <Playhead timeline={timeline} />
      </div>
    </Zoom>
  );
}
