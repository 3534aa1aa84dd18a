// A strip of time that first fits the card, and scrolls sideways once it is zoomed in.
import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { clock } from '../wording.js';

const ZOOM_STEP = 3;
/** Zooming in stops once no more than this is in view. */
const CLOSEST_SECONDS = 30;
const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const MOST_TICKS_IN_VIEW = 5;

export const percent = (share: number): string => `${100 * share}%`;

function Ruler({ seconds, inView }: { seconds: number; inView: number }) {
  const least = inView / MOST_TICKS_IN_VIEW;
  const step = TICK_SECONDS.find((one) => one >= least) ?? 3600 * Math.ceil(least / 3600);
  // The last label needs room to its right.
  const times = Array.from({ length: Math.ceil((seconds - 0.85 * least) / step) }, (_, i) => i * step);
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

export function Zoom({ seconds, children }: { seconds: number; children: ComponentChildren }) {
  const scroller = useRef<HTMLDivElement>(null);
  const view = useSignal({ zoom: 1, middle: 0.5 });
  const { zoom, middle } = view.value;
  useLayoutEffect(() => {
    const box = scroller.current as HTMLDivElement;
    box.scrollLeft = middle * box.scrollWidth - box.clientWidth / 2;
  }, [zoom, middle]);

  function zoomTo(next: number): void {
    const { scrollLeft, clientWidth, scrollWidth } = scroller.current as HTMLDivElement;
    view.value = { zoom: next, middle: (scrollLeft + clientWidth / 2) / scrollWidth };
  }

  return (
    <div>
      <div ref={scroller} class="scroller">
        <div style={{ width: percent(zoom) }}>
          {children}
          <Ruler seconds={seconds} inView={seconds / zoom} />
        </div>
      </div>
      {seconds > CLOSEST_SECONDS && (
        <div class="zoom">
          <button disabled={zoom === 1} onClick={() => zoomTo(zoom / ZOOM_STEP)}>
            Zoom out
          </button>
          <button disabled={seconds / zoom <= CLOSEST_SECONDS} onClick={() => zoomTo(zoom * ZOOM_STEP)}>
            Zoom in
          </button>
        </div>
      )}
    </div>
  );
}
