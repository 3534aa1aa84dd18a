// Which model a command uses.
import { Option, type Command } from 'commander';
import { SonorantError } from '../../core/errors.js';
import type { DeviceOption, WorkOptions } from '../../core/work/work.js';
import { WINDOW_SHAPES, type FeatureSettings } from '../../features/settings/settings.js';
import { NODE_MODELS } from '../../node/open-recogniser.js';
import { FRONT_ENDS, type FrontEndOptions } from '../../speakers/encoders/network-model.js';
import type { Recogniser } from '../../speakers/recogniser-model.js';
import { withDetector } from '../../speakers/recogniser/resolve-detector.js';
import { resolveModel } from '../../speakers/recogniser/resolve-model.js';
import { wholeNumber } from './flags.js';
import { deviceFlag } from './work-flags.js';

export interface RecogniserFlags extends Pick<FrontEndOptions, 'frontEnd'>, DeviceOption {
  readonly model?: string;
  readonly detector?: string;
  readonly encoder?: string;
  readonly encoderRate?: number;
  readonly encoderBands?: number;
  readonly encoderWindow?: FeatureSettings['window'];
  readonly encoderScale?: number;
  readonly encoderMean: boolean;
}

export function modelFlag(
  help = "starter, neural, or a run's folder or model file (default: starter)",
): Option {
  return new Option('--model <name|path>', help);
}

export function detectorFlag(otherwise = 'energy'): Option {
  const help = `what finds the speech: energy, neural, or a segmentation model's ONNX file (default: ${otherwise})`;
  return new Option('--detector <name|file>', help);
}

/** Adds --device, --encoder, and the flags that describe a file which does not describe itself. */
export function addEncoderFlags(command: Command): Command {
  const options = [
    new Option('--encoder <file>', 'a WeSpeaker or 3D-Speaker ONNX file, in place of --model'),
    new Option('--front-end <name>', 'the toolkit that trained it (default: as the file says)').choices(
      FRONT_ENDS,
    ),
    new Option('--encoder-rate <hertz>', 'its sample rate').argParser(wholeNumber(1)),
    new Option('--encoder-bands <n>', 'its mel bands').argParser(wholeNumber(1)),
    new Option('--encoder-window <name>', 'its window').choices(WINDOW_SHAPES),
    new Option('--encoder-scale <n>', 'its full scale: 1 or 32768').argParser(wholeNumber(1)),
    new Option('--no-encoder-mean', "it takes features without the utterance's mean subtracted"),
  ];
  command.addOption(deviceFlag());
  for (const option of options) command.addOption(option.helpGroup('A neural encoder:'));
  return command;
}

/** What messages call the model. */
export const modelName = ({ model, encoder }: Pick<RecogniserFlags, 'model' | 'encoder'>): string =>
  encoder ?? model ?? 'the starter model';

export async function recogniserOf(flags: RecogniserFlags, work: WorkOptions): Promise<Recogniser> {
  return withDetector(await modelOf(flags, work), NODE_MODELS, { ...work, detector: flags.detector });
}

function modelOf(flags: RecogniserFlags, work: WorkOptions): Promise<Recogniser> {
  const { model, encoder, frontEnd } = flags;
  const features = {
    sampleRate: flags.encoderRate,
    bands: flags.encoderBands,
    window: flags.encoderWindow,
    sampleScale: flags.encoderScale,
    normalise: flags.encoderMean ? undefined : ('none' as const),
  };
  const refuse = (problem: string, remedy: string): never => {
    throw new SonorantError('bad-option', { problem, remedy });
  };
  if (encoder !== undefined) {
    if (model !== undefined && model !== 'neural')
      refuse('--encoder and --model each name a model.', 'Leave one out.');
    return resolveModel({ encoder, frontEnd, features }, NODE_MODELS, work);
  }
  if ([frontEnd, ...Object.values(features)].some((value) => value !== undefined))
    refuse("An encoder's settings are given, and no encoder.", 'Add --encoder with its ONNX file.');
  return model === undefined
    ? Promise.resolve(NODE_MODELS.starter())
    : resolveModel(model, NODE_MODELS, work);
}
