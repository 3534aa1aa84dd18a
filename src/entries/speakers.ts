// The `sonorant/speakers` entry: recognising speakers, and training recognisers.
export { scoreStores, type ScoreStoresOptions, type StoreScores } from '../speakers/stores/score-stores.js';
export type { CorpusPart, RunReport } from '../experiment/report/run-report.js';
export { renderReport } from '../experiment/report/write-report.js';
export { enroll, identify, verify } from '../speakers/recogniser/synchronous.js';
export type { DecisionOptions, Identification, Verification } from '../speakers/recogniser/decide.js';
export type { EnrollOptions } from '../speakers/recogniser/enroll.js';
export { openRecogniser, type OpenRecogniser } from '../speakers/workers/open-recogniser.js';
export type {
  EmbedOptions,
  ListeningOptions,
  OpenRecogniserOptions,
  WebWorker,
} from '../speakers/recogniser/options.js';
export type { DiarizeRecordingOptions } from '../speakers/workers/diarize-task.js';
export type { LiveListenOptions } from '../speakers/workers/listen.js';
export type {
  LiveDecisionEvent,
  LiveEvent,
  LiveOptions,
  LiveScoresEvent,
  LiveSpeechEvent,
  LiveStream,
} from '../speakers/live/live-types.js';
export { serveRecogniser, type ServeRecogniserOptions } from '../speakers/workers/serve-recogniser.js';
export type { EncoderSource, ModelSource } from '../speakers/recogniser/resolve-model.js';
export type { ReadingOptions, RecordingInput, SuppliedEmbedding } from '../speakers/recogniser/listener.js';
export type { OnnxRuntime } from '../numeric/onnx/runtime.js';
export type { AudioInMemory, PcmRecording, Recording } from '../speakers/encoders/recording.js';
export type { Decision, UnsureReason } from '../speakers/decisions/verdict.js';
export type { WarningCode } from '../speakers/cautions.js';
export type { Speaker } from '../speakers/gallery/speaker.js';
export { loadRecogniser } from '../speakers/load-recogniser.js';
export type { Recogniser } from '../speakers/recogniser-model.js';
export { encodeSpeakers, loadSpeakers, saveSpeakers } from '../speakers/gallery/speaker-file.js';
export {
  decodeSpeaker,
  encodeSpeaker,
  type EncodeSpeakerOptions,
} from '../speakers/gallery/speaker-bytes.js';
export { enrollBackground } from '../speakers/batch/enroll-corpora.js';
export { embedCorpus, type EmbedCorpusOptions } from '../speakers/batch/embed-corpus.js';
export type { DecidedTrials } from '../speakers/batch/score-encoded.js';
export { calibrateRecogniser } from '../speakers/training/calibrate-recogniser.js';
export type { CalibratedRecogniser, CalibrateOptions } from '../speakers/training/calibrate-recogniser.js';
export type { DecisionRates } from '../speakers/training/fit-margins.js';
export type { RateInterval } from '../evaluation/rates/rate-interval.js';
export type { RunFiles } from '../experiment/outputs.js';
export { runExperiment } from '../experiment/run-experiment.js';
export type { Experiment, ExperimentOptions, Metrics } from '../experiment/run-experiment.js';
export type { Skipped as SkippedRecording } from '../speakers/batch/skipped.js';
export type { MaybeLabelledTrials } from '../speakers/batch/protocol.js';
export { scoreCorpus, type ScoreCorpusOptions, type ScoredCorpus } from '../speakers/batch/score-corpus.js';
export type { StageTime } from '../core/work/stage-timer.js';
export type { Sizes as RecogniserSizes } from '../speakers/training/sizes.js';
export { trainRecogniser } from '../speakers/training/train-recogniser.js';
export type { TrainRecogniserOptions } from '../speakers/training/train-recogniser.js';
export type { TrainedRecogniser } from '../speakers/training/trained-recogniser.js';
export type { Curve as TrainingCurve } from '../speakers/training/train-branch.js';
export { diarize, type DiarizeInput, type DiarizeOptions } from '../speakers/diarisation/diarize.js';
export type { Diarization, DiarizedRecording } from '../speakers/diarisation/diarize-sources.js';
export type { FoundSpeaker } from '../speakers/diarisation/name-voices.js';
export { clusterSpeakers } from '../speakers/clustering/cluster-speakers.js';
export type { ClusterSpeakersOptions, SpeakerClusters } from '../speakers/clustering/cluster-speakers.js';
export { findVoiceLeaks } from '../speakers/clustering/find-voice-leaks.js';
export type { MisfiledClip, VoiceLeakOptions, VoiceLeaks } from '../speakers/clustering/find-voice-leaks.js';
