// `npm run starter`: trains models/starter.safetensors on the training lists of AN4 and speechocean762.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { progressDisplay } from '../dist/cli/progress.js';
import { utteranceAt, cellAt } from '../dist/corpus/corpus.js';
import { writeCsv } from '../dist/corpus/csv/csv-writer.js';
import { readCorpus, saveModel, trainRecogniser } from '../dist/node/index.js';

const CREDIT =
  'Trained on the CMU Census (AN4) database, © 1991-2005 Carnegie Mellon University, and on speechocean762 ' +
  '(J. Zhang et al., Interspeech 2021; OpenSLR 101; CC BY 4.0).';

const data = resolve(process.env.SONORANT_TEST_DATA ?? '../shared', 'data');
const out = fileURLToPath(new URL('../models/starter.safetensors', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'sonorant-starter-'));
try {
  const rows = [];
  for (const name of ['an4', 'speechocean']) {
    const corpus = await readCorpus(join(data, name, 'train.csv'));
    for (let row = 0; row < corpus.table.length; row++) {
      const { id, path } = utteranceAt(corpus, row);
      rows.push([`${name}/${id}`, path, `${name}/${cellAt(corpus.table, 'speaker', row)}`]);
    }
  }
  const manifest = join(scratch, 'train.csv');
  writeCsv(manifest, ['id', 'path', 'speaker'], rows);
  const { onEvent } = progressDisplay();
  const { recogniser } = await trainRecogniser(await readCorpus(manifest), {
    cache: join(scratch, 'cache'),
    onEvent,
  });
  saveModel(out, { ...recogniser, training: { ...recogniser.training, credit: CREDIT } }, { compact: true });
  console.log(`Wrote ${out}.`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
