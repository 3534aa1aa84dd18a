// Enrolls without end, and prints each change once it is acknowledged. Every writer also adds to one shared speaker.
import { writeSync } from 'node:fs';
import { openHeardGallery } from '../../../dist/node/gallery/heard-gallery.js';
import '../../../dist/node/install.js';
import { loadRecogniser } from '../../../dist/speakers/load-recogniser.js';
import { heard } from './planted.js';

const [path, model, first] = process.argv.slice(2);
const gallery = await openHeardGallery(path, loadRecogniser(model), { inline: true });
for (let voice = Number(first); ; voice++) {
  await gallery.enrollHeard(`v${voice}`, [heard(voice, 0)]);
  await gallery.enrollHeard('shared', [heard(voice, 1)]);
  writeSync(1, `${voice}\n`);
}
