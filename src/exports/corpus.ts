export { selectUtterances, utteranceAt } from '../corpus/corpus.js';
export type { Corpus, CorpusKind, CorpusOptions, TimeAxis, Utterance } from '../corpus/corpus.js';
export { readCorpus } from '../corpus/read-corpus.js';
