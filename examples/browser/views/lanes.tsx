// A lane for each voice, with a button for each turn. A long recording scrolls sideways.
import { useSignal } from '@preact/signals';
import { playedSeconds, playing } from '../state/player.js';
import { playTurn, type Timeline, type Turn } from '../state/timeline.js';
import { clock, duration } from '../wording.js';
import { colourOf, spareColours } from './parts.js';

/** A turn of a second can still be hit. */
const LEAST_PIXELS_A_SECOND = 8;

const percent = (share: number): string => `${100 * share}%`;

function Playhead({ timeline: { turns, seconds } }: { timeline: Timeline }) {
  const turn = playing.value as Turn;
  return turns.includes(turn) ? (
    <span class="playhead" style={{ left: percent((turn.start + playedSeconds.value) / seconds) }} />
  ) : null;
}

function Ruler({ seconds }: { seconds: number }) {
  const step = [1, 2, 5, 10].find((one) => seconds / one <= 6) ?? 15;
  // The last label needs room to its right.
  const times = Array.from({ length: Math.ceil(seconds / step - 0.6) }, (_, i) => i * step);
  return (
    <div class="ruler" aria-hidden="true">
      {times.map((time) => (
        <span key={time} style={{ left: percent(time / seconds) }}>
          {clock(time)}
        </span>
      ))}
    </div>
  );
}

export function Lanes({ timeline }: { timeline: Timeline }) {
  const { speakers, turns, seconds, file } = timeline;
  const focused = useSignal(0);
  const spare = spareColours(speakers.filter(({ isEnrolled }) => isEnrolled).map(({ name }) => name));
  let strangers = 0;
  const lanes = new Map(
    speakers.map(({ name, isEnrolled, seconds }, place) => [
      name,
      {
        place,
        seconds,
        label: isEnrolled ? name : `Unknown voice ${++strangers}`,
        colour: isEnrolled ? colourOf(name) : (spare.pop() ?? colourOf(null)),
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
    <div class="scroller">
      <div
        class="lanes"
        role="toolbar"
        aria-label="Turns, in order"
        style={{ minWidth: `${LEAST_PIXELS_A_SECOND * seconds}px` }}
        onKeyDown={onKeyDown}
      >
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
        <Ruler seconds={seconds} />
      </div>
    </div>
  );
}
