// Encodes both sides of some trials, each in the forms that the other calls for.
import { files } from '../../core/platform.js';
import { indexRange } from '../../core/random.js';
import type { WorkOptions } from '../../core/work/work.js';
import type { Corpus } from '../../corpus/corpus.js';
import type { EncodeOptions } from '../encoders/encoder.js';
import { isTelephoneOnly, type Speaker } from '../gallery/speaker.js';
import type { Recogniser } from '../recogniser-model.js';
import { encodeCorpus, hasTelephoneRows, type BranchStores } from './extract-branches.js';
import type { Enrollment } from './protocol.js';
import type { SpeakerSide } from './score-encoded.js';

interface Options extends WorkOptions {
  readonly cache: string;
  readonly forDecisions: boolean;
  /** Every store that is opened is added, for the caller to close. */
  readonly opened: BranchStores[];
}

export async function encodeTrials(
  recogniser: Recogniser,
  given: Enrollment | readonly Speaker[],
  test: Corpus,
  { cache, forDecisions, opened, ...work }: Options,
): Promise<{ readonly side: SpeakerSide; readonly tests: BranchStores }> {
  async function encode(
    corpus: Corpus,
    name: string,
    stage: string,
    forms: EncodeOptions,
  ): Promise<BranchStores> {
    opened.push(
      await encodeCorpus(recogniser, corpus, files().path.join(cache, name), { ...work, stage, forms }),
    );
    return opened[opened.length - 1];
  }
  const encodeTests = (narrowed: boolean): Promise<BranchStores> =>
    encode(test, 'test', 'Test features', { narrowed });
  if (!('corpus' in given)) return { side: given, tests: await encodeTests(given.some(isTelephoneOnly)) };

  const rows = indexRange(test.table.length);
  const tests = await encodeTests(false);
  const encodeEnrollment = (narrowed: boolean): Promise<BranchStores> =>
    encode(given.corpus, 'enroll', 'Enrollment features', { warped: forDecisions, narrowed });
  const hasNarrowTests = hasTelephoneRows(tests, rows);
  const features = await encodeEnrollment(hasNarrowTests);
  const isMet =
    given.rows.some((own) => hasTelephoneRows(features, own, true)) && !hasTelephoneRows(tests, rows, true);
  if (!isMet) return { side: { ...given, features }, tests };
  // A telephone enrollment meets a wide-band test. That trial's references are heard in the telephone band too.
  const isWhole = hasNarrowTests || !forDecisions;
  return {
    side: { ...given, features: isWhole ? features : await encodeEnrollment(true) },
    tests: await encodeTests(true),
  };
}
