// Breath, rustling and typing are as loud and as changeable as speech. Only a voice has a pitch.

/** Samples are summed down to about this rate, which keeps the strongest harmonics. */
const PITCH_RATE = 4000;
/** Hertz. */
const LOWEST_PITCH = 70;
const HIGHEST_PITCH = 400;
const WINDOW_SECONDS = 0.025;
/** A voice holds this normalised cross-correlation with itself a period earlier, for so many frames. */
const PERIODIC = 0.6;
const LEAST_FRAMES = 4;

/** Takes consecutive frames of 10 ms, and says whether each ends a voiced sound. Only loud frames can. */
export function voicingDetector(sampleRate: number): (frame: Float32Array, isLoud: boolean) => boolean {
  const step = Math.max(Math.round(sampleRate / PITCH_RATE), 1);
  const rate = sampleRate / step;
  const [shortest, longest, window] = [1 / HIGHEST_PITCH, 1 / LOWEST_PITCH, WINDOW_SECONDS].map((seconds) =>
    Math.round(seconds * rate),
  );
  const recent = new Float64Array(longest + 1 + window);
  let [sum, previous, count, run] = [0, 0, 0, 0];

  function correlation(lag: number): number {
    let product = 0;
    let own = 0;
    let earlier = 0;
    for (let i = recent.length - window; i < recent.length; i++) {
      product += recent[i] * recent[i - lag];
      own += recent[i] * recent[i];
      earlier += recent[i - lag] * recent[i - lag];
    }
    return product / (Math.sqrt(own * earlier) || 1);
  }

  function isPeriodic(): boolean {
    let [before, at] = [correlation(shortest - 1), correlation(shortest)];
    for (let lag = shortest; lag <= longest; lag++) {
      const after = correlation(lag + 1);
      if (at > PERIODIC && at >= before && at >= after) return true;
      before = at;
      at = after;
    }
    return false;
  }

  return (frame, isLoud) => {
    const added: number[] = [];
    for (const sample of frame) {
      sum += sample;
      if (++count % step !== 0) continue;
      // Differences take out rumble, which is like itself at any lag.
      added.push(sum - previous);
      [sum, previous] = [0, sum];
    }
    recent.copyWithin(0, added.length).set(added, recent.length - added.length);
    run = isLoud && isPeriodic() ? run + 1 : 0;
    return run >= LEAST_FRAMES;
  };
}
