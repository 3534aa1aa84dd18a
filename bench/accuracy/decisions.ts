// Wrong decisions at 1% false accepts, on the galleries of the test data's tools/decisions.py. Each list is encoded
// once, where that tool encodes it again for every gallery.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { selectUtterances } from '../../dist/corpus/corpus.js';
import * as sonorant from '../../dist/node/index.js';
import { encodeTrials } from '../../dist/speakers/batch/encode-trials.js';
import { closeBranches, type BranchStores } from '../../dist/speakers/batch/extract-branches.js';
import { enrollmentOf, testsOf, type Enrollment } from '../../dist/speakers/batch/protocol.js';
import { scoreEncoded } from '../../dist/speakers/batch/score-encoded.js';
import { peerEnvironment } from '../../scripts/peers-folder.js';
import { sharedData } from '../harness.js';

const CONDITIONS = ['phone', 'mp3', 'beep', 'office', 'phone-test', 'far'];
export const LISTS = ['clean', ...CONDITIONS, 'an4', 'speechocean'];
const MOST_SMALL_GALLERIES = 12;

/** Who is enrolled, whose trials count, and which tests are tried. */
interface Gallery {
  readonly members: readonly number[];
  readonly counted: readonly number[];
  readonly step: number;
}

function folderOf(list: string, keep: string): string {
  if (!CONDITIONS.includes(list)) return sharedData('data', list === 'clean' ? 'librispeech' : list);
  const folder = join(keep, list);
  const args = [sharedData('tools', 'field.py'), list, sharedData('data', 'librispeech'), folder];
  if (!existsSync(join(folder, 'test.csv'))) execFileSync('python', args, { env: peerEnvironment() });
  return folder;
}

function galleriesOf(speakers: number, tests: number): Record<string, Gallery[]> {
  const everyone = [...Array(speakers).keys()];
  const halves = [0, 1].map((half) => everyone.filter((s) => s % 2 === half));
  const step = Math.max(1, Math.floor(tests / 100));
  const small = (size: number): Gallery[] =>
    Array.from({ length: Math.min(Math.floor(speakers / size), MOST_SMALL_GALLERIES) }, (_, g) => {
      const members = everyone.slice(g * size, (g + 1) * size);
      return { members, counted: members, step };
    });
  return {
    half: halves.map((members) => ({ members, counted: members, step: 1 })),
    three: small(3),
    one: small(1),
    // The other half of the speakers are the background, and are not tested.
    background: small(1).map(({ counted }) => ({
      members: [...counted, ...halves[1 - (counted[0] % 2)]],
      counted,
      step: 1,
    })),
  };
}

/** A row of the table: the EER, then false accepts / true speakers not accepted for each kind of gallery. */
export async function decisionRow(
  recogniser: sonorant.Recogniser,
  list: string,
  keep: string,
  work: sonorant.WorkOptions,
): Promise<string[]> {
  const [enroll, test] = await Promise.all(
    ['enroll', 'test'].map((part) => sonorant.readCorpus(join(folderOf(list, keep), `${part}.csv`))),
  );
  const enrollment = enrollmentOf(enroll);
  const opened: BranchStores[] = [];
  const cache = join(keep, `${list}-${recogniser.id}`);
  const { side, tests: features } = await encodeTrials(recogniser, enrollment, test, {
    ...work,
    cache,
    opened,
    forDecisions: true,
  });
  const truth = sonorant.columnTexts(test.table, 'speaker').map((name) => enrollment.speakers.indexOf(name));

  async function decide(
    members: readonly number[],
    rows: readonly number[],
  ): Promise<sonorant.DecidedTrials> {
    const speakers = members.map((s) => enrollment.speakers[s]);
    const gallery = {
      ...(side as Enrollment & { features: BranchStores }),
      speakers,
      people: speakers,
      rows: members.map((s) => enrollment.rows[s]),
    };
    const tried: BranchStores = {
      ...features,
      items: features.items.map((items) => Int32Array.from(rows, (row) => items[row])),
      has: (at) => features.has(rows[at]),
      factOf: (fact, at) => features.factOf(fact, rows[at]),
      failed: new Map(
        rows.flatMap((row, at) => (features.has(row) ? [] : [[at, features.failed.get(row)!]])),
      ),
    };
    const tests = { ...testsOf(gallery, selectUtterances(test, rows)), features: tried };
    return (await scoreEncoded(recogniser, gallery, tests, { executor: sonorant.inlineExecutor }, {})).trials;
  }

  const all = await decide([...enrollment.speakers.keys()], [...truth.keys()]);
  const cells = [(100 * sonorant.equalErrorRate(all as sonorant.ScoredTrials)).toFixed(2)];
  for (const galleries of Object.values(galleriesOf(enrollment.speakers.length, truth.length))) {
    const [accepted, trials] = [
      [0, 0],
      [0, 0],
    ];
    for (const [number, { members, counted, step }] of galleries.entries()) {
      const isTried = (row: number): boolean =>
        counted.includes(truth[row]) || (!members.includes(truth[row]) && row % step === number % step);
      const rows = [...truth.keys()].filter(isTried);
      const { speakerIndex, utteranceIndex, decisions = [] } = await decide(members, rows);
      decisions.forEach((decision, i) => {
        const [claimed, speaker] = [members[speakerIndex[i]], truth[rows[utteranceIndex[i]]]];
        if (!counted.includes(claimed) || (speaker !== claimed && members.includes(speaker))) return;
        trials[Number(speaker === claimed)]++;
        accepted[Number(speaker === claimed)] += Number(decision === 'accept');
      });
    }
    cells.push(
      `${((100 * accepted[0]) / trials[0]).toFixed(1)} / ${(100 - (100 * accepted[1]) / trials[1]).toFixed(1)}`,
    );
  }
  closeBranches(opened);
  return cells;
}
