// A back end for a pretrained encoder. The network stays as it is, and a transform is chosen by cross-validation.
import { SonorantError } from '../../core/errors.js';
import { counted } from '../../core/text/text.js';
import { inlineExecutor } from '../../core/work/executor.js';
import type { StageTimer } from '../../core/work/stage-timer.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { fitCalibration } from '../../evaluation/calibration/calibration.js';
import { summariseImpostors } from '../../evaluation/calibration/threshold.js';
import { equalErrorRate } from '../../evaluation/rates/error-curve.js';
import type { LabelledScores } from '../../evaluation/trials/trials.js';
import { fitTransform, type TransformName } from '../../models/backend/fit-transform.js';
import { NO_TRANSFORM } from '../../models/backend/transform.js';
import { sum } from '../../numeric/vectors.js';
import { typicalBandwidth } from '../batch/bandwidths.js';
import { skippedOf, storedRows } from '../batch/extract-branches.js';
import { scoreSidesNow } from '../batch/score-sides.js';
import { singleSide, storedSide } from '../batch/sides.js';
import { readEvidence } from '../batch/stored-evidence.js';
import { evidenceAs } from '../encoders/evidence.js';
import { networkOf, type Recogniser } from '../recogniser-model.js';
import { networkBranch } from '../recogniser/network-recogniser.js';
import { chainOf } from '../scoring/chain.js';
import { fuseScores } from '../scoring/fusion.js';
import type { System } from '../scoring/systems.js';
import { canFoldSpeakers, foldTrials, speakerFolds, utteranceFolds } from './folds.js';
import type { TrainedRecogniser } from './trained-recogniser.js';
import { checkTrainable, type TrainingSet } from './training-set.js';

/** The simplest first. */
const BACKENDS: readonly { readonly name: string; readonly steps: readonly TransformName[] }[] = [
  { name: 'cosine', steps: [] },
  { name: 'centred cosine', steps: ['length', 'centre'] },
  { name: 'WCCN and cosine', steps: ['length', 'centre', 'wccn'] },
];
/** A richer back end must cut the cross-validated error to this share, over at least so many errors. */
const WORTHWHILE = 0.8;
const LEAST_ERRORS = 10;
const WCCN_SHRINKAGE = 0.5;
const MOST_VECTORS = 100_000;

async function fitBackend(
  encoder: Recogniser,
  set: TrainingSet,
  speakers: readonly Uint32Array[],
  backend: (typeof BACKENDS)[number],
): Promise<System> {
  const { name, steps } = backend;
  if (steps.length === 0) return { name, scorer: { method: 'backend', model: NO_TRANSFORM } };
  const labelled = speakers
    .flatMap((rows, speaker) => Array.from(rows, (row) => ({ speaker, row })))
    .slice(0, MOST_VECTORS);
  const side = singleSide(
    storedRows(encoder, set),
    labelled.map(({ row }) => row),
  );
  const { vectors } = evidenceAs(
    'embeddings',
    readEvidence(side.blockOf([...labelled.keys()])).own.evidence[0],
  );
  const labels = steps.includes('wccn') && {
    speakers: labelled.map(({ speaker }) => speaker),
    shrinkage: WCCN_SHRINKAGE,
  };
  return {
    name,
    scorer: {
      method: 'backend',
      model: await fitTransform(vectors, { steps, ...labels, executor: inlineExecutor }),
    },
  };
}

export function networkFor(encoder: Recogniser): NonNullable<ReturnType<typeof networkOf>> {
  const network = encoder?.kind === 'recogniser' ? networkOf(encoder) : undefined;
  if (network) return network;
  throw new SonorantError('bad-option', {
    problem: '`encoder` is not a neural model.',
    remedy: 'Give the `model` of what openRecogniser makes of an ONNX file.',
  });
}

/** `set` holds the encoder's embeddings of the training recordings. */
export async function trainBackend(
  encoder: Recogniser,
  set: TrainingSet,
  work: WorkOptions,
  timer: StageTimer,
): Promise<TrainedRecogniser> {
  const network = networkFor(encoder);
  const { speakers } = set;
  checkTrainable(speakers, set.source);
  const bySpeaker = canFoldSpeakers(speakers);
  if (!bySpeaker) warn(work, 'With so few speakers who have several recordings, the calibration is rough.');
  const folds = bySpeaker ? speakerFolds(speakers, 1) : utteranceFolds(speakers);
  const rows = storedRows(encoder, set);

  async function crossValidate(backend: (typeof BACKENDS)[number]): Promise<LabelledScores> {
    const [scores, isTarget]: number[][] = [[], []];
    for (const fold of folds) {
      const trials = foldTrials(fold, 1);
      const chain = chainOf({
        ...networkBranch(network, [await fitBackend(encoder, set, fold.train, backend)]),
        calibrations: [],
      });
      const sides = {
        speakers: { ...storedSide(rows, trials.enrollments), names: [] },
        tests: singleSide(rows, trials.tests),
      };
      scoreSidesNow({ chain, ...sides, pairs: trials.pairs }).scores.forEach((score, i) => {
        scores.push(score);
        isTarget.push(trials.isTarget[i]);
      });
    }
    return { scores: Float64Array.from(scores), isTarget: Uint8Array.from(isTarget) };
  }

  const { backend, trials } = await timer.time('Calibration', async () => {
    let best = { backend: BACKENDS[0], trials: await crossValidate(BACKENDS[0]) };
    for (const other of bySpeaker ? BACKENDS.slice(1) : []) {
      const eer = equalErrorRate(best.trials);
      if (eer * sum(best.trials.isTarget) < LEAST_ERRORS) break;
      const tried = await crossValidate(other);
      if (equalErrorRate(tried) < WORTHWHILE * eer) best = { backend: other, trials: tried };
    }
    return best;
  });
  const system = await timer.time('Training', () => fitBackend(encoder, set, speakers, backend));
  const calibrations = [fitCalibration([trials.scores], trials.isTarget)];
  const all = speakers.flatMap((own) => [...own]);
  const description = `${encoder.description.replace(/,.*/, '')}, ${backend.name}`;
  note(work, `Fitted a back end on ${counted(speakers.length, 'speaker')}: ${description}.`);
  const recogniser: Recogniser = {
    kind: 'recogniser',
    formatVersion: 2,
    ...networkBranch(network, [system]),
    description,
    sampleRate: encoder.sampleRate,
    bandwidth: typicalBandwidth(set, all),
    training: {
      speakers: speakers.length,
      utterances: all.length,
      speechSeconds: Math.round(sum(all.map((row) => set.factOf('speechSeconds', row)))),
    },
    calibrations,
    impostors: summariseImpostors({ ...trials, scores: fuseScores(calibrations, [trials.scores]) }),
  };
  const sizes = { components: 0, rank: 0, channelRank: 0 };
  return {
    recogniser,
    sizes,
    curves: [],
    crossValidation: { eer: equalErrorRate(trials) },
    ...skippedOf(set),
  };
}
