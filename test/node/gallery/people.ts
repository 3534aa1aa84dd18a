// A model, its speakers and their files, for the tests of galleries.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openHeardGallery } from '../../../src/node/gallery/heard-gallery.js';
import { loadSpeakers } from '../../../src/node/index.js';
import { enrollHeard } from '../../../src/speakers/recogniser/enroll.js';
import { networkRecogniser } from '../../../src/speakers/recogniser/network-recogniser.js';
import { tinyNetwork } from '../../speakers/tiny-network.js';
import { scratchFolder } from '../../support/scratch.js';
import { heard } from './planted.js';

export const model = networkRecogniser(tinyNetwork(), 'tiny');
export const newPath = () => join(scratchFolder(), 'speakers.safetensors');
export const open = (path) => openHeardGallery(path, model, { inline: true });
export const person = (name, voice, takes = [0]) =>
  enrollHeard(
    model,
    name,
    takes.map((take) => heard(voice, take)),
    {},
  );
export const crowd = (count) => Array.from({ length: count }, (_, voice) => person(`v${voice}`, voice));
export const namesIn = (input) => loadSpeakers(input).map(({ name }) => name);

/** Which of the speaker's name and arrays can be found in any file of the folder. */
export function tracesOf({ name, recordings, enrolled, narrowEnrolled }, path) {
  const all = Buffer.concat(
    readdirSync(dirname(path), { recursive: true, withFileTypes: true })
      .filter((file) => file.isFile())
      .map((file) => readFileSync(join(file.parentPath, file.name))),
  );
  const matrices = [
    ...recordings.flatMap(({ embeddings }) => Object.values(embeddings)),
    ...[...enrolled.flat(), ...narrowEnrolled].map(({ vectors }) => vectors),
  ];
  const starts = matrices.map(({ data }) => Buffer.from(data.buffer, data.byteOffset, 16));
  return [`"${name}`, ...recordings.map(({ fingerprint }) => fingerprint), ...starts].filter((trace) =>
    all.includes(trace),
  );
}
