// Work that a release left unfinished can be finished today.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { nearly } from '../support/nearly.js';
import { scratchFolder } from '../support/scratch.js';
import { FIXTURES, recorded, RELEASES } from './releases.js';
import { pipelines, remainingBatches, trainings } from './resumable.js';

describe.each(RELEASES)('%s', (release) => {
  test.each(Object.entries(recorded(release, 'objectives.json')))(
    'left a checkpoint in the third iteration of %s, and training goes on from there',
    async (name, objectives) => {
      const checkpoints = scratchFolder();
      cpSync(join(FIXTURES, release, 'checkpoints'), checkpoints, { recursive: true });
      const iterations: number[] = [];
      const onEvent = ({ type, iteration }) => type === 'iteration' && iterations.push(iteration);
      const { history } = await trainings(sonorant)[name]({ checkpoints, onEvent });
      expect(iterations).toEqual([3, 4, 5]);
      expect(history.map(({ objective }) => objective)).toEqual(nearly(objectives));
    },
  );

  let batches;
  beforeAll(async () => void (batches = await pipelines(sonorant)));

  test.each(Object.entries(recorded(release, 'batch-states.json')))(
    'saved a state of %s, which gives the batches that were to come',
    async (name, { state, rest }) => {
      const iterator = sonorant.iterateBatches(batches[name], { steps: 5, state });
      expect(await remainingBatches(iterator)).toEqual(nearly(rest));
    },
  );
});
