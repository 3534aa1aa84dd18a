/** The standard normal quantile, to 4.5e-4 (Abramowitz and Stegun 26.2.23): enough to lay out a DET curve. */
export function probit(probability: number): number {
  const t = Math.sqrt(-2 * Math.log(Math.min(probability, 1 - probability)));
  const deviate =
    t - (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
  return probability < 0.5 ? -deviate : deviate;
}
