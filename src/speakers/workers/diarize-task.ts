// Diarisation of one recording, in one worker, with the models that it holds open.
import { memorySource } from '../../core/io/files.js';
import { inlineExecutor } from '../../core/work/executor.js';
import { openNetwork } from '../../numeric/onnx/network.js';
import { countRangeOf, type CountOptions } from '../diarisation/cluster-voices.js';
import { diarizeSources } from '../diarisation/diarize-sources.js';
import { loneSource, modelsOf } from '../diarisation/diarize.js';
import type { NamingOptions } from '../diarisation/name-voices.js';
import type { Recording } from '../encoders/recording.js';
import { openEncoder } from '../recogniser/listener.js';
import type { ListeningOptions, OpenRecogniserOptions } from '../recogniser/options.js';
import { checkDuration, UNNAMED, type SentRecording } from '../recogniser/sent-recording.js';
import { defineRecogniserTask, type TaskContext } from '../recogniser/task.js';

/** The default `detector` is the recogniser's, or else neural with a network and energy without. */
export interface DiarizeRecordingOptions
  extends
    CountOptions,
    NamingOptions,
    ListeningOptions,
    Pick<OpenRecogniserOptions, 'detector' | 'onEvent'> {}

type Input = Omit<DiarizeRecordingOptions, 'signal' | 'onEvent'> &
  Pick<OpenRecogniserOptions, 'endpoint' | 'token'> & { readonly recording: SentRecording };

async function openOnce<Value>(
  { state }: TaskContext,
  key: string,
  open: () => Promise<Value>,
): Promise<Value> {
  if (!state.has(key)) state.set(key, await open());
  return state.get(key) as Value;
}

export const diarizeTask = defineRecogniserTask(
  'diarize',
  async (context, { recording, ...given }: Input) => {
    const { signal, onEvent, runtime, gpu } = context;
    const placement = { runtime, gpu };
    const options = { ...given, signal, onEvent, executor: inlineExecutor };
    countRangeOf(options);
    await checkDuration(recording, given, signal);
    const { model, detector } = await modelsOf(context.builtIn, { ...options, model: context.model });
    // Diarisation finds the speech itself, so its encoder has no detector in front.
    const encoder = await (context.model.segmenter
      ? openOnce(context, 'bare encoder', () => openEncoder(model, { runtime, device: gpu }))
      : context.encoder());
    const segmenter =
      detector &&
      (await openOnce(context, detector.sha256, () =>
        openNetwork(detector.bytes, 'the detector', placement),
      ));
    const { where, path, file, audio } = recording;
    const bare = file ?? (audio as Recording);
    const input =
      path ??
      (where === UNNAMED ? bare : file ? memorySource(file, where) : { ...(bare as Recording), name: where });
    return diarizeSources(
      { model, encoder, segmenter, placement },
      [{ source: await loneSource(input, given) }],
      options,
    );
  },
  ['speakers', 'others'],
);
