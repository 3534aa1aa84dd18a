// Opens a gallery in a new process and searches it, without the encoder. Prints the costs as JSON.
import { readFileSync } from 'node:fs';
import { deserialize } from 'node:v8';
import { openHeardGallery } from '../../dist/node/gallery/heard-gallery.js';
import { loadRecogniser } from '../../dist/node/index.js';
import type { Heard } from '../../dist/speakers/recogniser/heard.js';

const [path, modelPath, testsPath] = process.argv.slice(2);
const model = loadRecogniser(modelPath);
const tests = deserialize(readFileSync(testsPath)) as [string, Heard][];

const started = performance.now();
const gallery = await openHeardGallery(path, model);
const opening = performance.now() - started;
// Calls take turns, so this one waits for the rows.
await gallery.count();
const loading = performance.now() - started;
const searches: number[] = [];
for (let round = 0; round < 41; round++) {
  const [name, heard] = tests[round % tests.length];
  const asked = performance.now();
  const { ranking } = await gallery.identifyHeard(heard, { top: 5 });
  searches.push(performance.now() - asked);
  if (ranking[0].speaker !== name) throw new Error(`${name} was taken for ${ranking[0].speaker}.`);
}
const search = searches.sort((a, b) => a - b)[searches.length >> 1];
// Unlike maxRSS, this does not count the memory of the process that started this one.
const megabytes = Number(/VmHWM:\s+(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]) * 0.001024;
console.log(JSON.stringify({ opening, loading, search, megabytes }));
await gallery.close();
