// A speaker encoder's ONNX file, with the front end that it was trained on.
import { SonorantError } from '../../core/errors.js';
import { checksumOf } from '../../core/fingerprint.js';
import { memorySource } from '../../core/io/files.js';
import { checkChoice } from '../../core/options.js';
import { featureSettings } from '../../features/settings/presets.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { describeOnnx, type OnnxDescription } from '../../numeric/onnx/describe.js';

export interface NetworkModel {
  /** The ONNX file. */
  readonly bytes: Uint8Array;
  readonly sha256: string;
  readonly features: FeatureSettings;
}

export const FRONT_ENDS = ['3d-speaker', 'wespeaker'] as const;
type FrontEnd = (typeof FRONT_ENDS)[number];

export interface FrontEndOptions {
  /** The toolkit that trained it. By default its metadata says, or the names of its input and output do. */
  readonly frontEnd?: FrontEnd;
  /** Changes to that toolkit's filter bank, such as `{ sampleRate: 8000 }`. */
  readonly features?: Partial<FeatureSettings>;
}

/** Both take Kaldi's filter bank, less its mean over the utterance. `names` are those that their own exporters give. */
const TOOLKITS: Readonly<Record<FrontEnd, { names: string; features: Partial<FeatureSettings> }>> = {
  '3d-speaker': { names: 'feature embedding', features: { window: 'povey', sampleScale: 1 } },
  wespeaker: { names: 'feats embs', features: { window: 'hamming', sampleScale: 32768 } },
};
const USUAL = { sampleRate: 16_000, bands: 80, normalise: 'utterance' } as const;

function frontEndOf({ metadata, inputs, outputs }: OnnxDescription, where: string): FrontEnd {
  const stated = metadata.get('framework');
  const names = `${inputs[0].name} ${outputs[outputs.length - 1].name}`;
  const found = FRONT_ENDS.find((name) =>
    stated === undefined ? TOOLKITS[name].names === names : stated === name,
  );
  if (found) return found;
  throw new SonorantError('unsupported', {
    where,
    problem:
      stated === undefined
        ? 'It does not say which features it takes.'
        : `It comes from "${stated}", whose features are unknown.`,
    remedy: `If it takes Kaldi's filter bank, give \`frontEnd\`: ${FRONT_ENDS.join(' or ')}.`,
  });
}

/** The settings that the file states, by the keys that sherpa-onnx writes. */
function statedFeatures({ metadata, inputs }: OnnxDescription): Partial<FeatureSettings> {
  const [rate, normalised] = ['sample_rate', 'normalize_samples'].map((key) => metadata.get(key));
  const bands = inputs[0].shape[2];
  return {
    ...(rate !== undefined && { sampleRate: Number(rate) }),
    ...(normalised !== undefined && { sampleScale: normalised === '0' ? 32768 : 1 }),
    ...(bands !== undefined && { bands }),
  };
}

/** `where` names the file in errors. */
export function networkModelOf(
  bytes: Uint8Array,
  where: string,
  options: FrontEndOptions = {},
): NetworkModel {
  const description = describeOnnx(bytes, where);
  const { inputs, outputs } = description;
  const [shape, { length: outputAxes }] = [inputs[0].shape, outputs[outputs.length - 1].shape];
  if (inputs.length > 1 || shape.length !== 3 || shape[1] !== undefined || outputAxes > 2) {
    const shapes = inputs.map((input) => input.shape.map((size) => size ?? 'any').join(' × '));
    throw new SonorantError('unsupported', {
      where,
      problem: `It takes ${shapes.join(' and ')}, where a speaker encoder takes batch × frames × bands and gives a vector.`,
      remedy: 'Give a model that WeSpeaker or 3D-Speaker exported.',
    });
  }
  const frontEnd = checkChoice('frontEnd', options.frontEnd ?? frontEndOf(description, where), FRONT_ENDS);
  const stated = featureSettings('kaldi-fbank', {
    ...USUAL,
    ...TOOLKITS[frontEnd].features,
    ...statedFeatures(description),
  });
  return {
    bytes,
    sha256: checksumOf(memorySource(bytes, where)),
    features: featureSettings(stated, options.features),
  };
}
