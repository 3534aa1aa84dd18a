import { note, type WorkOptions } from '../../core/work/work.js';
import { utteranceAt, type Corpus } from '../corpus.js';
import { statedLength } from './stated-length.js';

const PROBES = 16;

/** Says so if a sample of a data directory's recordings shows that Kaldi would read them otherwise. */
export function noteKaldiChannel(corpus: Corpus, work: WorkOptions): void {
  const { length } = corpus.table;
  for (let row = 0; row < length; row += Math.ceil(length / PROBES)) {
    const { path, channel, where } = utteranceAt(corpus, row);
    if (channel !== undefined || (statedLength(path)?.channels ?? 1) === 1) continue;
    const difference = 'Sonorant mixes the channels of this recording, where Kaldi reads channel 0.';
    return note(work, `${where}: ${difference} To do as Kaldi does, set \`channel\` to 0.`);
  }
}
