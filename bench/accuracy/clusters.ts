// How pure the speakers are that `cluster` finds: in test lists, and in what `segment` cuts from conversations.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { recordAt } from '../../dist/core/text/table.js';
import { readCorpus, readTurns } from '../../dist/node/index.js';
import { simulatedConversations } from '../conversations.js';
import { sharedData } from '../harness.js';

/** How much of one person a cluster holds. */
type Share = readonly [cluster: string, person: string, amount: number];

const COMMAND = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

const sonorant = (...args: string[]): string =>
  execFileSync(process.execPath, [COMMAND, ...args, '--json'], { encoding: 'utf8', stdio: 'pipe' });

async function rowsOf(manifest: string): Promise<Record<string, unknown>[]> {
  const { table } = await readCorpus(manifest);
  return Array.from({ length: table.length }, (_, row) => recordAt(table, row));
}

/** The percentage of the whole that lies in the largest part of each cluster (side 0) or person (side 1). */
function inLargestParts(shares: readonly Share[], side: 0 | 1): string {
  const parts = new Map<string, Map<string, number>>();
  let [whole, largest] = [0, 0];
  for (const share of shares) {
    const [own, other] = side === 0 ? [share[0], share[1]] : [share[1], share[0]];
    const amounts = parts.get(own) ?? new Map<string, number>();
    parts.set(own, amounts.set(other, (amounts.get(other) ?? 0) + share[2]));
    whole += share[2];
  }
  for (const amounts of parts.values()) largest += Math.max(...amounts.values());
  return ((100 * largest) / whole).toFixed(1);
}

function printRow(model: string, list: string, utterances: number, shares: readonly Share[]): void {
  const [found, people] = [0, 1].map((side) => new Set(shares.map((share) => share[side])).size);
  const cells = [
    model,
    list,
    utterances,
    people,
    found,
    inLargestParts(shares, 0),
    inLargestParts(shares, 1),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}

/** The seconds that each person speaks in each utterance. */
async function spokenIn(rows: readonly Record<string, unknown>[], reference: string): Promise<Share[]> {
  const turns = await readTurns(reference);
  return rows.flatMap((row) =>
    turns.flatMap(({ recording, speaker, start, end }): Share[] => {
      const seconds = Math.min(end, Number(row.end)) - Math.max(start, Number(row.start));
      return recording === row.recording && seconds > 0 ? [[String(row.speaker), speaker, seconds]] : [];
    }),
  );
}

export async function printClusters(models: readonly string[], keep: string): Promise<void> {
  console.log(
    '| Model | List | Utterances | People | Found | Purity % | Coverage % |\n|---|---|---|---|---|---|---|',
  );
  const neural = ['--encoder', sharedData('models', 'campplus.onnx')];
  const [cut, labelled] = [join(keep, 'utterances.csv'), join(keep, 'labelled.csv')];
  for (const model of models) {
    for (const list of ['librispeech', 'an4']) {
      const flags = model === 'neural' ? neural : ['--model', model];
      sonorant('cluster', sharedData('data', list, 'test.csv'), ...flags, '--out', labelled);
      const rows = await rowsOf(labelled);
      const shares = rows.map((row): Share => [String(row.speaker), String(row.original_speaker), 1]);
      printRow(model, list, rows.length, shares);
    }
  }
  if (!models.includes('neural')) return console.log();
  const conversations = simulatedConversations(keep, 1);
  sonorant('segment', join(conversations, 'audio'), ...neural, '--out', cut);
  sonorant('cluster', cut, ...neural, '--out', labelled);
  const rows = await rowsOf(labelled);
  printRow(
    'neural',
    'conversations',
    rows.length,
    await spokenIn(rows, join(conversations, 'reference.rttm')),
  );
  const { eer } = JSON.parse(sonorant('run', labelled, '--out', join(keep, 'run'))) as { eer: number };
  console.log(`\nOn those labels, \`run\` reports an EER of ${(100 * eer).toFixed(1)}%.\n`);
}
