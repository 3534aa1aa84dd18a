import { categoriesOf, findColumn } from '../../core/table.js';
import { counted, listSome } from '../../core/text.js';
import { warn, type WorkOptions } from '../../core/work.js';
import type { Corpus } from '../../corpus/corpus.js';
import { utteranceKeys } from '../../corpus/utterance-key.js';
import type { Parts } from './hold-out.js';

function speakerNames({ table }: Corpus): readonly string[] {
  const column = findColumn(table, 'speaker');
  return column ? categoriesOf(column).names : [];
}

/** The test speakers whom training hears too. */
export function sharedSpeakers({ train, enroll, test }: Parts): string[] {
  const trained = new Set(speakerNames(train));
  return [...new Set([...speakerNames(enroll), ...speakerNames(test)])].filter((name) => trained.has(name));
}

/** Warns of whatever in a given protocol would flatter the system. A trial list may use one recording on both sides. */
export async function warnOfOverlap(parts: Parts, hasTrialList: boolean, work: WorkOptions): Promise<void> {
  const speakers = sharedSpeakers(parts);
  if (speakers.length > 0) {
    warn(
      work,
      `Training hears ${counted(speakers.length, 'test speaker')} (${listSome(speakers, 3)}), so the figures are optimistic.`,
    );
  }
  const quietly = { ...work, onEvent: undefined };
  const tested = await utteranceKeys(parts.test, quietly);
  for (const other of hasTrialList ? [parts.train] : [parts.train, parts.enroll]) {
    const keys = new Set(await utteranceKeys(other, quietly));
    const repeats = tested.filter((key) => keys.has(key)).length;
    if (repeats > 0)
      warn(
        work,
        `${counted(repeats, 'test recording is', 'test recordings are')} in ${other.source} too, so the figures are optimistic.`,
      );
  }
}
