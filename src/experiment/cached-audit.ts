import { workOf, type WorkOptions } from '../core/work/work.js';
import type { Corpus } from '../corpus/corpus.js';
import { utteranceKeys } from '../corpus/utterance-key.js';
import { checkIsAudio } from '../speakers/training/audited-features.js';
import { cachedRecord } from '../store/cache/record-cache.js';
import { auditCorpus, type CorpusAudit } from '../corpus/audit/audit-corpus.js';

/** The audit of a corpus of audio, kept in a cache for as long as its files and columns stay the same. */
export async function cachedAudit(
  corpus: Corpus,
  options: WorkOptions & { readonly cache: string },
): Promise<CorpusAudit> {
  checkIsAudio(corpus);
  const work = workOf(options);
  const record = cachedRecord<CorpusAudit>(options.cache, [
    'audit 2',
    corpus,
    await utteranceKeys(corpus, work),
  ]);
  const earlier = record.load();
  // A file may be unreadable for a reason outside it, such as a missing ffmpeg.
  if (earlier?.unreadable.count === 0) return earlier;
  const audit = await auditCorpus(corpus, work);
  record.save(audit);
  return audit;
}
