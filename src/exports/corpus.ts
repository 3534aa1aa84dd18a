export { selectUtterances, utteranceAt } from '../corpus/corpus.js';
export type { Corpus, CorpusKind, CorpusOptions, TimeAxis, Utterance } from '../corpus/corpus.js';
export { readCorpus } from '../corpus/read-corpus.js';
export { openUtterance, readUtterance } from '../corpus/utterance-audio.js';
export { readUtteranceFeatures } from '../corpus/utterance-features.js';
export { writeKaldiDirectory } from '../corpus/write-kaldi.js';
export type { WriteKaldiOptions } from '../corpus/write-kaldi.js';
export { writeManifest } from '../corpus/write-manifest.js';

export { alignRows } from '../corpus/alignments/align-rows.js';
export type { AlignRowsOptions } from '../corpus/alignments/align-rows.js';
export type { Alignment, Interval, Tier } from '../corpus/alignments/alignment.js';
export { frameLabels, frameRange } from '../corpus/alignments/frame-labels.js';
export type { FrameTiming } from '../corpus/alignments/frame-labels.js';
export { readAlignments } from '../corpus/alignments/read-alignments.js';
export { segmentCorpus } from '../corpus/alignments/segment-corpus.js';
export type { SegmentCorpusOptions } from '../corpus/alignments/segment-corpus.js';

export {
  decodeLabels,
  encodeLabels,
  fitLabelVocabulary,
  loadLabelVocabulary,
  saveLabelVocabulary,
} from '../data/label-vocabulary.js';
export type { LabelEncoding, LabelVocabulary } from '../data/label-vocabulary.js';
export type { GroupOptions } from '../data/splits/groups.js';
export { overfitRows, selectClasses } from '../data/splits/select-classes.js';
export type { ClassOptions, SelectClassesOptions } from '../data/splits/select-classes.js';
export { foldRows, splitRows } from '../data/splits/split.js';
export type { DivisionOptions, FoldOptions, Split, SplitOptions } from '../data/splits/split.js';
export type { SplitSummary } from '../data/splits/describe-split.js';
export type { SplitSettings } from '../data/splits/split-settings.js';

export { auditCorpus } from '../pipeline/audit-corpus.js';
export type { AuditFindings, AuditShare, CorpusAudit } from '../pipeline/audit-corpus.js';
export { findLeaks } from '../pipeline/find-leaks.js';
export type { LeakCheck, LeakOptions, LeakReport } from '../pipeline/find-leaks.js';
export { splitCorpus } from '../pipeline/split-corpus.js';
export type { SplitCorpusOptions, SplitCorpusResult } from '../pipeline/split-corpus.js';
