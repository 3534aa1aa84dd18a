import {
  checkLoaded,
  expectList,
  expectMatrix,
  expectNumber,
  expectRecord,
  expectThat,
} from '../core/arrays/structure.js';
import { refuseUnknown, SonorantError } from '../core/errors.js';
import { checkFeatureSettings } from '../features/settings/setting-rules.js';
import { loadModel, type FileInput } from '../models/model-file.js';
import { expectModel } from '../models/model-structure.js';
import { BACKEND_KINDS } from '../models/score-vectors.js';
import type { Branch, Recogniser } from './recogniser-model.js';
import type { ScorerModel } from './scoring/scorer-models.js';
import type { System } from './scoring/systems.js';

function expectScorer(scorer: ScorerModel, at: string): void {
  expectRecord(scorer, at);
  const path = `${at}.model`;
  switch (scorer.method) {
    case 'linear':
      return expectModel(scorer.model, path, 'isv', 'jfa');
    case 'llr':
    case 'supervector':
      return expectModel(scorer.model, path, 'isv');
    case 'ivector':
      expectModel(scorer.transform, `${at}.transform`, 'transform');
      return expectModel(scorer.model, path, 'ivector');
    case 'map':
      expectNumber(scorer.relevance, `${at}.relevance`);
      return expectModel(scorer.model, path, 'full-gmm', 'kmeans');
    case 'backend':
      return expectModel(scorer.model, path, ...BACKEND_KINDS);
    default:
      return refuseUnknown('scoring method', scorer, 'method');
  }
}

function expectSystem({ scorer, cohort }: System, at: string): void {
  expectScorer(scorer, `${at}.scorer`);
  if (cohort === undefined) return;
  expectMatrix(cohort?.speakers, `${at}.cohort.speakers`);
  for (const probes of [cohort.probes ?? []].flat()) expectMatrix(probes, `${at}.cohort.probes`);
}

function expectBranch(branch: Branch, at: string, isAlone: boolean): void {
  expectList(branch?.systems, `${at}.systems`);
  branch.systems.forEach((system, i) => expectSystem(system ?? {}, `${at}.systems.${i}`));
  switch (branch.encoder) {
    case undefined:
      expectRecord(branch.features, `${at}.features`);
      checkFeatureSettings(branch.features);
      return expectModel(branch.ubm, `${at}.ubm`, 'gmm');
    case 'network':
      expectThat(branch.network?.bytes instanceof Uint8Array, `${at}.network.bytes`, 'an ONNX file');
      expectRecord(branch.network.features, `${at}.network.features`);
      checkFeatureSettings(branch.network.features);
      return expectThat(isAlone, at, 'the only branch');
    case 'supplied':
      return expectThat(isAlone, at, 'the only branch');
    default:
      return refuseUnknown('encoder', branch, 'encoder');
  }
}

function expectRecogniser({
  id,
  sampleRate,
  bandwidth,
  streams,
  calibrations,
  impostors,
  margins,
  segmenter,
}: Recogniser): void {
  expectThat(typeof id === 'string', 'id', 'a text');
  expectNumber(sampleRate, 'sampleRate');
  expectNumber(bandwidth, 'bandwidth');
  expectList(streams, 'streams');
  streams.forEach((branch, i) => expectBranch(branch, `streams.${i}`, streams.length === 1));
  const { length: systems } = streams.flatMap((branch) => branch.systems);
  expectList(calibrations, 'calibrations');
  expectThat(
    systems === 1 || (systems > 1 && calibrations.length > 0),
    'calibrations',
    'a fusion of the systems',
  );
  calibrations.forEach((calibration, i) => {
    expectList(calibration?.weights, `calibrations.${i}.weights`, systems);
    for (const value of [...calibration.weights, calibration.bias]) expectNumber(value, `calibrations.${i}`);
  });
  expectList(impostors?.accepted, 'impostors.accepted');
  expectList(impostors.thresholds, 'impostors.thresholds', impostors.accepted.length);
  for (const value of [impostors.trials, impostors.tailScale, impostors.thresholds[0]])
    expectNumber(value, 'impostors');
  if (margins !== undefined)
    for (const value of [margins?.lone, margins?.gallery]) expectNumber(value, 'margins');
  if (segmenter !== undefined)
    expectThat(segmenter?.bytes instanceof Uint8Array, 'segmenter.bytes', 'an ONNX file');
}

/** Refuses a loaded recogniser that lacks a part, or has one of an unknown kind. */
export function checkedRecogniser(recogniser: Recogniser, where: string): Recogniser {
  checkLoaded(where, () => expectRecogniser(recogniser));
  return recogniser;
}

/** Refuses an argument that is no recogniser at all. */
export function checkIsRecogniser(recogniser: Recogniser): void {
  if (recogniser?.kind === 'recogniser') return;
  throw new SonorantError('bad-option', {
    problem: 'A recogniser is needed.',
    remedy: 'Give what loadRecogniser returns.',
  });
}

/**
 * Loads the `model.safetensors` of a run, from a path or, in a browser, from its bytes.
 *
 * @example
 * ```ts
 * import { loadRecogniser } from 'sonorant/speakers';
 *
 * console.log(loadRecogniser('results/model.safetensors').description);
 * ```
 */
export function loadRecogniser(input: FileInput): Recogniser {
  return checkedRecogniser(
    loadModel<Recogniser>(input, 'recogniser'),
    typeof input === 'string' ? input : 'the model',
  );
}
