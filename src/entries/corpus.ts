// The `sonorant/corpus` entry: manifests, folders and alignments.
export { writeSyntheticCorpus, type SyntheticCorpusOptions } from '../corpus/writers/synthetic-corpus.js';
export { alignRows, type AlignRowsOptions } from '../corpus/alignments/align-rows.js';
export type { Alignment, Interval, Tier } from '../corpus/alignments/alignment.js';
export { frameLabels, frameRange, type FrameTiming } from '../corpus/alignments/frame-labels.js';
export { readAlignments } from '../corpus/alignments/read-alignments.js';
export { segmentCorpus, type SegmentCorpusOptions } from '../corpus/alignments/segment-corpus.js';
export { selectUtterances, utteranceAt } from '../corpus/corpus.js';
export type { Corpus, CorpusKind, CorpusOptions, TimeAxis, Utterance } from '../corpus/corpus.js';
export { readCorpus } from '../corpus/read-corpus.js';
export { joinCorpora } from '../corpus/join/join-corpora.js';
export type { JoinOrderOptions } from '../corpus/join/join-order.js';
export type { JoinOptions } from '../corpus/join/join-tables.js';
export { readItemList } from '../corpus/read-item-list.js';
export { openUtterance, readUtterance } from '../corpus/utterance-audio.js';
export { readUtteranceFeatures } from '../corpus/utterance-features.js';
export {
  exportKaldiDirectory,
  writeKaldiDirectory,
  type WriteKaldiOptions,
} from '../corpus/writers/kaldi/write-kaldi.js';
export { writeManifest } from '../corpus/writers/write-manifest.js';
export { auditCorpus } from '../corpus/audit/audit-corpus.js';
export type { AuditFindings, AuditShare, CorpusAudit } from '../corpus/audit/audit-corpus.js';
export type { TimeSpan, Turn } from '../corpus/turns/turn.js';
export { formatTurns, writeTurns, type TurnFormat, type WriteTurnsOptions } from '../corpus/turns/turns.js';
export { readTurns } from '../corpus/turns/read-turns.js';
export { readUem, type ScoredRegion } from '../corpus/turns/rttm.js';
export { readTranscript, type Passage } from '../corpus/transcripts/read-transcript.js';
export type { TimedText } from '../corpus/transcripts/whisper.js';
export { attributeWords } from '../corpus/transcripts/attribute-words.js';
export type { AttributedWords, AttributeWordsOptions } from '../corpus/transcripts/attribute-words.js';
export { segmentTurns } from '../corpus/cutting/segment-turns.js';
export type { SegmentedTurns, SegmentLengths, SegmentTurnsOptions } from '../corpus/cutting/segment-turns.js';
export type { LeftOut as LeftOutSpeech } from '../corpus/cutting/cut-turns.js';
