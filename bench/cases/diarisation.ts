// Diarisation beside sherpa-onnx, on the same two models and one core, with the models loaded beforehand.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedHubFile, hubCachePath } from '../../dist/node/hub-cache.js';
import { encodeWav, readAudio } from '../../dist/node/index.js';
import { DEFAULT_SEGMENTER } from '../../dist/speakers/detectors/segmenter.js';
import { simulatedConversations } from '../conversations.js';
import { compare, sharedData, type BenchCase } from '../harness.js';

const diarisation: BenchCase = async (scratch) => {
  await cachedHubFile(DEFAULT_SEGMENTER, {});
  const set = simulatedConversations(scratch, 0);
  const wav = join(scratch, 'audio', 'talk07.wav');
  const audio = await readAudio(join(set, 'audio', 'talk07.flac'));
  mkdirSync(join(scratch, 'audio'));
  writeFileSync(wav, encodeWav(audio));
  const args = [wav, hubCachePath(DEFAULT_SEGMENTER), sharedData('models', 'campplus.onnx'), scratch];
  await compare({
    title: 'Diarising a conversation of four people',
    amount: audio.channels[0].length / audio.sampleRate,
    unit: 'audio seconds',
    // The two cluster differently, so each gives the seconds in which it heard anyone.
    tolerance: 0.1,
    rounds: 3,
    contenders: [
      { name: 'Sonorant', script: 'ours/diarisation.ts', args },
      { name: 'sherpa-onnx', script: 'peers/diarisation.py', args, required: 2 },
    ],
  });
};

export default diarisation;
