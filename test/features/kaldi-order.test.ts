import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { readAudio } from '../../src/audio/read-audio.js';
import { computeFeatures } from '../../src/features/compute-features.js';
import { featureSettings } from '../../src/features/settings/presets.js';
import { describeWith, runPeer } from '../support/needs.js';
import { expectClose, largestDifference } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';

const SPEECH = fileURLToPath(new URL('../fixtures/features/speech.wav', import.meta.url));
const DELTAS = 'add-deltas ark:- ark:-';

it('records normaliseFirst only where it is on', () => {
  expect(featureSettings('speaker', { normaliseFirst: false })).toStrictEqual(featureSettings('speaker'));
});

describeWith(['peers'], "deltas and normalisation, in either of Kaldi's orders", () => {
  it.each([
    ['utterance', false],
    ['utterance', true],
    ['sliding', true],
  ])('over the %s, with variance %s', async (normalise, normaliseVariance) => {
    const cwd = scratchFolder();
    const audio = await readAudio(SPEECH);
    writeFileSync(join(cwd, 'wav.scp'), `a ${SPEECH}\n`);
    const variance = `--norm-vars=${normaliseVariance}`;
    const cmvn =
      normalise === 'sliding'
        ? `apply-cmvn-sliding --center=true --cmn-window=31 ${variance} ark:- ark:-`
        : `{ cat > in.ark; compute-cmvn-stats ark:in.ark ark:- | apply-cmvn ${variance} ark:- ark:in.ark ark:-; }`;
    function kaldi(...steps) {
      const mfcc = `compute-mfcc-feats --dither=0 --sample-frequency=${audio.sampleRate} scp:wav.scp ark:-`;
      const text = runPeer('copy-feats', [`ark:${[mfcc, ...steps].join(' | ')} |`, 'ark,t:-'], { cwd });
      return text.split(/[[\]]/)[1].trim().split(/\s+/).map(Number);
    }
    const ours = (normaliseFirst) => {
      const changes = { deltas: 2, normalise, normaliseVariance, slidingFrames: 31, normaliseFirst };
      return computeFeatures(audio, featureSettings('kaldi-mfcc', changes)).features.data;
    };
    expectClose(ours(false), kaldi(DELTAS, cmvn), 0.01);
    expectClose(ours(true), kaldi(cmvn, DELTAS), 0.01);
    expect(largestDifference(ours(true), ours(false))).toBeGreaterThan(0.05);
  });
});
