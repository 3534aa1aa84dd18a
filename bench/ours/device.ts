import { trainOnDevice } from '../../dist/models/device/train-on-device.js';
import { gpuGmmExpectation } from '../../dist/models/gmm/gmm-on-gpu.js';
import { gmmExpectation } from '../../dist/models/gmm/gmm-steps.js';
import { prepareGmm, type PreparedGmm } from '../../dist/models/gmm/gmm.js';
import { loadModel, type Device, type EmSteps, type Frames, type Gmm } from '../../dist/node/index.js';
import { serve } from '../serve.js';
import { readFrames } from '../speech-frames.js';

const [framesPath, startPath, passes, device] = process.argv.slice(2);
const frames = readFrames(framesPath);
const start = loadModel<Gmm>(startPath, 'gmm');

let counts = new Float64Array();
/** Training with no M-step. */
const steps: EmSteps<Gmm, PreparedGmm, Frames> = {
  ...gmmExpectation,
  prepare: (gmm) => prepareGmm(gmm),
  update(gmm, { zeroth }) {
    counts = zeroth.slice();
    return gmm;
  },
};
const options = { device: device as Device, iterations: Number(passes), tolerance: 0 };

await serve(
  () => trainOnDevice(steps, gpuGmmExpectation, start, frames, options),
  () => counts,
);
