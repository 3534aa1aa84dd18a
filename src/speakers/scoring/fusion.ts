import { applyCalibration, type Calibration } from '../../evaluation/calibration/calibration.js';

/**
 * Each trial's log-likelihood ratio, from every system's scores. Each calibration was fitted under one condition:
 * the test recording has the channel of the enrollment, or another. Either is taken to be equally likely, so
 * their likelihood ratios are averaged. Thus a matching channel adds evidence, and another takes little away.
 */
export function fuseScores(
  calibrations: readonly Calibration[],
  systems: readonly Float64Array[],
): Float64Array {
  if (calibrations.length === 0) return systems[0];
  const ratios = calibrations.map((calibration) => applyCalibration(calibration, systems));
  return ratios[0].map((_, trial) => {
    let peak = -Infinity;
    let total = 0;
    for (const condition of ratios) peak = Math.max(peak, condition[trial]);
    for (const condition of ratios) total += Math.exp(condition[trial] - peak);
    return peak + Math.log(total / ratios.length);
  });
}
