// A recogniser from a pretrained encoder alone: cosine scores, with thresholds that calibrate themselves.
import { fingerprint } from '../../core/fingerprint.js';
import type { HubFile } from '../../core/io/hub-file.js';
import { NO_TRANSFORM } from '../../models/backend/transform.js';
import { CAMPPLUS_STRANGERS, FITTED_TRIALS } from '../decisions/fitted-rules.js';
import { normalImpostors } from '../decisions/stranger-scale.js';
import { networkModelOf, type FrontEndOptions, type NetworkModel } from '../encoders/network-model.js';
import type { NetworkBranch, Recogniser } from '../recogniser-model.js';
import type { System } from '../scoring/systems.js';

/** CAM++ (Wang et al., 2023), by the 3D-Speaker project, under Apache 2.0. */
export const DEFAULT_ENCODER: HubFile = {
  repository: 'csukuangfj/speaker-embedding-models',
  path: '3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx',
  revision: '0743f301363dec56491a490f6d6cbc9d67f9a3bf',
  size: 28_281_164,
  sha256: 'aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2',
  alternative: 'Or fetch a WeSpeaker or 3D-Speaker ONNX file yourself, and give it as `encoder`.',
};

/** That file, and another export of the same checkpoint, on which the thresholds were fitted. */
const CAMPPLUS_FILES = [
  DEFAULT_ENCODER.sha256,
  '74bd8aaa0872dbf98ea2d3913afcadab355b01ea8fce7cb934aeffa4b2805bd4',
];

const COSINE: System = { name: 'cosine', scorer: { method: 'backend', model: NO_TRANSFORM } };

export function networkBranch(
  network: NetworkModel,
  systems: readonly System[],
): Pick<Recogniser, 'id' | 'streams'> {
  const branch: NetworkBranch = { encoder: 'network', network, systems };
  return { id: fingerprint([network.sha256, network.features, systems]), streams: [branch] };
}

/** `where` names the ONNX file in errors. */
export function networkRecogniser(
  bytes: Uint8Array,
  where: string,
  options: FrontEndOptions = {},
): Recogniser {
  const network = networkModelOf(bytes, where, options);
  const isCampplus = CAMPPLUS_FILES.includes(network.sha256);
  const isKnown =
    isCampplus &&
    options.frontEnd !== 'wespeaker' &&
    Object.values(options.features ?? {}).every((value) => value === undefined);
  const sampleRate = network.features.sampleRate as number;
  return {
    kind: 'recogniser',
    formatVersion: 2,
    ...networkBranch(network, [COSINE]),
    description: isCampplus ? 'CAM++ embeddings' : 'Neural embeddings',
    sampleRate,
    bandwidth: sampleRate / 2,
    training: { speakers: 0, utterances: 0, speechSeconds: 0 },
    calibrations: [],
    impostors: normalImpostors(CAMPPLUS_STRANGERS.mean, CAMPPLUS_STRANGERS.deviation, FITTED_TRIALS),
    ...(!isKnown && { isUncalibrated: true }),
  };
}
