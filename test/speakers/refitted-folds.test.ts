import { join } from 'node:path';
import { expect, it } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { scratchFolder } from '../support/scratch.js';

const folder = scratchFolder();

it('calibrates many speakers by refits, whether or not the folds share the background model', async () => {
  const corpus = await sonorant.readCorpus(
    sonorant.writeSyntheticCorpus(folder, { speakers: 50, utterances: 3 }),
  );
  for (const components of [8, 64]) {
    const { crossValidation } = await sonorant.trainRecogniser(corpus, {
      cache: join(folder, 'cache'),
      model: 'ivector',
      augment: false,
      components,
      executor: sonorant.inlineExecutor,
    });
    expect(crossValidation.eer).toBeGreaterThan(0.01);
    expect(crossValidation.eer).toBeLessThan(0.35);
  }
});
