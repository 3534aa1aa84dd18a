// `npm run accuracy -- [decisions | live | diarisation | clusters | MODEL...] [--seeds N] [--lists A,B] [--keep FOLDER] [--threads N]`, as Markdown.
// With no name it prints the decisions of the neural encoder and the starter, their live decisions, diarisation and clusters, then the errors of a trained `fusion`.
// Altered lists and their features are kept in FOLDER if one is given.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as sonorant from '../../dist/node/index.js';
import { sharedData } from '../harness.js';
import { printClusters } from './clusters.js';
import { decisionRow, LISTS } from './decisions.js';
import { printDiarisation } from './diarisation.js';
import { printLive } from './live.js';
import { printTrained } from './trained.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: 'string', default: '1' },
    lists: { type: 'string', default: LISTS.join() },
    recognisers: { type: 'string', default: 'neural,starter' },
    keep: { type: 'string' },
    threads: { type: 'string' },
  },
});
const names =
  positionals.length > 0 ? positionals : ['decisions', 'live', 'diarisation', 'clusters', 'fusion'];
const scratch = values.keep ?? mkdtempSync(join(tmpdir(), 'sonorant-accuracy-'));
const executor = sonorant.threadExecutor(values.threads === undefined ? undefined : Number(values.threads));

async function printDecisions(): Promise<void> {
  console.log('| Model | List | EER % | Half enrolled | Three people | One person | One, with background |');
  console.log('|---|---|---|---|---|---|---|');
  for (const name of values.recognisers.split(',')) {
    const opened = await sonorant.openRecogniser(
      name === 'neural' ? sharedData('models', 'campplus.onnx') : name,
    );
    await opened.close();
    for (const list of values.lists.split(','))
      console.log(
        `| ${[name, list, ...(await decisionRow(opened.model, list, scratch, { executor }))].join(' | ')} |`,
      );
  }
  console.log(
    '\nEach pair is the percentage of strangers accepted / of true speakers not accepted, with 1% asked for.\n',
  );
}

try {
  mkdirSync(scratch, { recursive: true });
  if (names.includes('decisions')) await printDecisions();
  if (names.includes('live')) await printLive(values.recognisers.split(','), scratch);
  if (names.includes('diarisation'))
    await printDiarisation(values.recognisers.split(','), scratch, { executor });
  if (names.includes('clusters')) await printClusters(values.recognisers.split(','), scratch);
  const models = names.filter((name) => !['decisions', 'live', 'diarisation', 'clusters'].includes(name));
  if (models.length > 0) await printTrained(models, Number(values.seeds), scratch);
} finally {
  await executor.close();
  if (!values.keep) rmSync(scratch, { recursive: true, force: true });
}
