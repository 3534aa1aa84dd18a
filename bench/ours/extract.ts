import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { extractFeatures, readCorpus, threadExecutor } from '../../dist/node/index.js';
import { serve } from '../serve.js';

const [manifest, scratch, threads] = process.argv.slice(2);
const corpus = await readCorpus(manifest);
const executor = threadExecutor(Number(threads));

await serve(
  () => extractFeatures(corpus, mkdtempSync(join(scratch, 'store-')), { settings: 'speaker', executor }),
  ({ store }) => {
    store.close();
    rmSync(store.path, { recursive: true });
    return Buffer.from(store.fingerprint, 'hex');
  },
);
await executor.close();
