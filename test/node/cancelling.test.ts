import { expect, it } from 'vitest';
import {
  checkStore,
  extractFeatures,
  readCorpus,
  trainKMeans,
  writeSyntheticCorpus,
} from '../../src/node/index.js';
import { scratchFolder } from '../support/scratch.js';

/** The remedy of a job that is cancelled at its first event of this stage. */
async function remedyOf(job, stage = /./) {
  const controller = new AbortController();
  const onEvent = (event) => stage.test(event.stage ?? '') && controller.abort();
  const error = await job({ signal: controller.signal, onEvent }).catch((caught) => caught);
  expect(error.code).toBe('cancelled');
  return error.remedy;
}

it('promises to resume only where progress is kept', async () => {
  const frames = { rows: 50, cols: 1, data: Float32Array.from({ length: 50 }, (_, i) => i * i) };
  const train = (more) => (work) => trainKMeans(frames, { components: 3, ...more, ...work });
  expect(await remedyOf(train({ checkpoints: scratchFolder() }))).toMatch(/to resume/);
  expect(await remedyOf(train({}))).not.toMatch(/resume|kept/);

  const [folder, out] = [scratchFolder(), scratchFolder()];
  writeSyntheticCorpus(folder, { speakers: 1, utterances: 1 });
  const corpus = await readCorpus(folder);
  const extract = (work) => extractFeatures(corpus, out, { settings: 'kaldi-mfcc', ...work });
  expect(await remedyOf(extract, /Extracting/)).toMatch(/to resume/);
  await extract({});
  expect(await remedyOf((work) => checkStore(out, work))).not.toMatch(/resume|kept/);
});
