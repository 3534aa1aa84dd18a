// Batches a corpus laid out like LJSpeech, turns one item back into audio, and draws its alignment.
// Usage: node examples/text-to-speech.js CORPUS TEXTGRID_FOLDER OUT
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  alignRows,
  decodeCharacters,
  encodeWav,
  extractFeatures,
  fitTtsSetup,
  frameRange,
  iterateBatches,
  plotAttention,
  readAlignments,
  readCorpus,
  saveTtsSetup,
  storeFeatureSettings,
  storeTiming,
  ttsAudio,
  ttsBatches,
  ttsItems,
  unpadFrames,
  writePlot,
} from 'sonorant/node';

const [corpusPath, textGrids, out] = process.argv.slice(2);
if (!out) {
  console.error('Usage: node examples/text-to-speech.js CORPUS TEXTGRID_FOLDER OUT');
  process.exit(1);
}
const reduction = 2;

const corpus = await readCorpus(corpusPath);
const { store } = await extractFeatures(corpus, join(out, 'spectra'), { settings: 'tacotron' });
const items = ttsItems(store, { lowercase: true });
const setup = await fitTtsSetup(items, { settings: storeFeatureSettings(store) });
saveTtsSetup(join(out, 'setup.json'), setup);

let shortest;
for await (const { ids, arrays, lengths } of iterateBatches(
  ttsBatches(items, setup, { size: 4, reduction }),
)) {
  const shapes = ['text', 'mel', 'linear', 'stop'].map((name) => `${name} ${arrays[name].shape.join('×')}`);
  console.log(shapes.join(', '));
  lengths.data.forEach((frames, row) => {
    if (frames >= shortest?.linear.rows) return;
    const width = arrays.text.shape[1];
    const text = decodeCharacters(
      setup.characters,
      arrays.text.data.subarray(row * width, (row + 1) * width),
    );
    shortest = { id: ids[row], text, linear: unpadFrames(arrays.linear, row, frames) };
  });
}

// A model's prediction would take the place of this spectrum.
const { id, text, linear } = shortest;
writeFileSync(join(out, 'rebuilt.wav'), encodeWav(ttsAudio(linear, setup)));

// The forced alignment stands in for a model's attention: each decoder step attends to the phones of its frames.
const index = store.indexOf(id);
const intervals = alignRows(store.table, await readAlignments(textGrids), { tier: 'phones' })[index];
const phones = intervals.filter(({ label }) => label !== '');
const steps = Math.ceil(linear.rows / reduction);
const attention = { rows: steps, cols: phones.length, data: new Float32Array(steps * phones.length) };
phones.forEach((phone, col) => {
  const { start, end } = frameRange(phone, storeTiming(store), linear.rows);
  for (let frame = start; frame < end; frame++) {
    attention.data[Math.floor(frame / reduction) * phones.length + col] += 1 / reduction;
  }
});
const symbols = phones.map(({ label }) => label);
await writePlot(join(out, 'alignment.png'), plotAttention(attention, { title: text, symbols }));
console.log(`${id}, "${text}": wrote rebuilt.wav and alignment.png in ${out}`);
