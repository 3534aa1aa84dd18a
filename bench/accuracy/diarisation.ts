// Diarisation error on real meetings, simulated conversations, and two people on one telephone line.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeTurns } from '../../dist/corpus/turns/turns.js';
import * as sonorant from '../../dist/node/index.js';
import { scoreRttm, simulatedConversations, type DiarisationScore } from '../conversations.js';
import { sharedData } from '../harness.js';

const OF_TWO_PEOPLE = ['talk01', 'talk02', 'talk03'];

/** The conversations of two people, at 300 to 3,400 Hz in 8 kHz mu-law. */
function overTelephone(sets: readonly string[], keep: string): string {
  const folder = join(keep, 'conversations-telephone');
  mkdirSync(join(folder, 'audio'), { recursive: true });
  const lines = sets.flatMap((set, s) =>
    OF_TWO_PEOPLE.flatMap((id) => {
      const [from, to] = [join(set, 'audio', `${id}.flac`), join(folder, 'audio', `${id}-${s}.wav`)];
      execFileSync('sox', ['-R', '-V1', from, '-r', '8000', '-e', 'u-law', to, 'sinc', '300-3400']);
      const all = readFileSync(join(set, 'reference.rttm'), 'utf8').split('\n');
      return all.filter((line) => line.includes(id)).map((line) => `${line.replace(id, `${id}-${s}`)}\n`);
    }),
  );
  writeFileSync(join(folder, 'reference.rttm'), lines.join(''));
  return folder;
}

/** Each recording, with the number of people that its reference has. */
async function givenTheCount(
  corpus: sonorant.Corpus,
  reference: string,
  options: sonorant.DiarizeOptions,
): Promise<sonorant.Turn[]> {
  const truth = await sonorant.readTurns(reference);
  const turns: sonorant.Turn[] = [];
  for (let row = 0; row < corpus.table.length; row++) {
    const { id, path } = sonorant.utteranceAt(corpus, row);
    const count = new Set(truth.filter(({ recording }) => recording === id).map(({ speaker }) => speaker))
      .size;
    turns.push(...(await sonorant.diarize(path, { ...options, count })).turns);
  }
  return turns;
}

export async function printDiarisation(
  models: readonly string[],
  keep: string,
  work: sonorant.WorkOptions,
): Promise<void> {
  const simulated = [0, 1].map((seed) => simulatedConversations(keep, seed));
  const sets = {
    AMI: sharedData('data', 'ami'),
    'Simulated, seed 0': simulated[0],
    'Simulated, seed 1': simulated[1],
    Telephone: overTelephone(simulated, keep),
  };
  console.log(
    '| Model | Set | Error % | Missed | False alarm | Confusion | Right count | Error, given the count |\n|---|---|---|---|---|---|---|---|',
  );
  for (const name of models) {
    const model = name === 'neural' ? sharedData('models', 'campplus.onnx') : name;
    for (const [set, folder] of Object.entries(sets)) {
      const corpus = await sonorant.readCorpus(join(folder, 'audio'));
      const reference = join(folder, 'reference.rttm');
      const options = { model, cache: join(keep, 'diarisation'), ...work };
      const scoreOf = (turns: readonly sonorant.Turn[]): DiarisationScore =>
        scoreRttm(reference, writeTurns(join(keep, 'found.rttm'), turns)[0]);
      const { der, missed, falseAlarm, confusion, rightSpeakerCount, recordings } = scoreOf(
        (await sonorant.diarize(corpus, options)).turns,
      );
      const rates = [der, missed, falseAlarm, confusion].map((rate) => rate.toFixed(1));
      const counted = scoreOf(await givenTheCount(corpus, reference, options)).der.toFixed(1);
      console.log(
        `| ${[name, set, ...rates, `${rightSpeakerCount} of ${recordings}`, counted].join(' | ')} |`,
      );
    }
  }
  console.log();
}
