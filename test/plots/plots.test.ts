import fc from 'fast-check';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { synthesiseSpeech } from '../../src/audio/synthesis/synthesise-speech.js';
import { matrixFromRows, zeroMatrix } from '../../src/core/arrays/matrix.js';
import { evaluateTrials } from '../../src/evaluation/rates/evaluate.js';
import { extentOf, ticksOf } from '../../src/plots/axis.js';
import { plotAlignment, plotAttention } from '../../src/plots/plot-alignment.js';
import { plotDet } from '../../src/plots/plot-det.js';
import { plotFeatures, plotSpectrogram } from '../../src/plots/plot-features.js';
import { writePlot } from '../../src/plots/write-plot.js';
import { plantedTrials } from '../evaluation/planted.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { pixelsOf, textsOf, xOfTick } from './read-plot.js';

it('puts a few different ticks on any axis', () => {
  const value = fc.double({ min: -1e30, max: 1e30, noNaN: true });
  fc.assert(
    fc.property(value, value, (a, b) => {
      const axis = { label: '', ...extentOf([a, b]) };
      const texts = ticksOf(axis, 5).map(({ text }) => text);
      expect(texts.length).toBeGreaterThanOrEqual(2);
      expect(texts.length).toBeLessThanOrEqual(9);
      expect(new Set(texts).size).toBe(texts.length);
    }),
    { numRuns: 300 },
  );
  expect(ticksOf({ label: '', low: -0.25, high: 0.45 }, 4).map(({ text }) => text)).toEqual([
    '−0.2',
    '0.0',
    '0.2',
    '0.4',
  ]);
});

describe('heat maps', () => {
  it('run frames rightward and dimensions upward, with grey for NaN', () => {
    const svg = plotFeatures(
      matrixFromRows([
        [0, 1],
        [2, NaN],
        [1, 2],
      ]),
    );
    expect(pixelsOf(svg)).toEqual([
      [127, 255, 254],
      [0, 254, 127],
    ]);
    expect(textsOf(svg)).toEqual(expect.arrayContaining(['Frame', 'Dimension', 'Value']));
  });

  it('standardise each dimension alone', () => {
    const [upper, lower] = pixelsOf(
      plotFeatures(
        matrixFromRows([
          [0, 500],
          [1, 900],
        ]),
        { standardise: true },
      ),
    );
    expect([upper, lower]).toEqual([
      [85, 169],
      [85, 169],
    ]);
  });

  it('show eight decades of a logarithm', () => {
    expect(pixelsOf(plotFeatures(matrixFromRows([[0], [1e-4], [1]]), { log: true }))).toEqual([
      [0, 127, 254],
    ]);
  });

  it('stay small, and keep a single attended cell visible', () => {
    const weights = zeroMatrix(20_000, 50);
    weights.data[10_000 * 50 + 49] = 1;
    const svg = plotAttention(weights);
    expect(pixelsOf(svg)[0].indexOf(254)).toBe(720);
    expect(svg.length).toBeLessThan(20_000);
    expect(textsOf(svg)).toEqual(expect.arrayContaining(['Decoder step', 'Encoder step']));
  });

  it('show symbols and titles as text', () => {
    const svg = plotAttention(matrixFromRows([[1, 0]]), { symbols: ['<', '\0'], title: '<script>&' });
    expect(textsOf(svg)).toEqual(expect.arrayContaining(['&lt;', '\ufffd', '&lt;script&gt;&amp;']));
  });

  it('draw a path through the centres of its cells', () => {
    const svg = plotAlignment(zeroMatrix(3, 2), { path1: [0, 1, 2], path2: [0, 0, 1] });
    const points = /points="([^"]+) "/
      .exec(svg)![1]
      .split(' ')
      .map((point) => point.split(',').map(Number));
    expect(points.map(([x]) => x)).toEqual(['0', '1', '2'].map((tick) => xOfTick(svg, tick)));
    expect(points[0][1]).toBeCloseTo(3 * points[2][1], 1);
  });

  it('refuse what cannot be drawn', () => {
    expect(() => plotFeatures(zeroMatrix(0, 3))).toThrow('nothing to draw');
    expect(() => plotFeatures(zeroMatrix(2, 3), { speech: [1] })).toThrow('1 values for 2 frames');
    expect(() => plotFeatures(zeroMatrix(2, 3), { width: 1e6 })).toThrow('width');
    expect(() => plotAlignment(zeroMatrix(2, 3), { path1: [2], path2: [0] })).toThrow('does not lie within');
  });
});

describe('spectrograms', () => {
  it('put a tone at its frequency', () => {
    const tone = Float32Array.from({ length: 4000 }, (_, i) => Math.sin((2 * Math.PI * 1000 * i) / 8000));
    const column = pixelsOf(plotSpectrogram({ sampleRate: 8000, channels: [tone] })).map((line) => line[50]);
    expect(column.length).toBe(129);
    expect(column.indexOf(Math.max(...column))).toBe(128 - 32);
  });

  it('mark speech where it is, and none in silence', () => {
    const { audio, words } = synthesiseSpeech({ speaker: 1, words: ['nine'], sampleRate: 16000 });
    const padded = new Float32Array(4 * 16000);
    padded.set(audio.channels[0], 2 * 16000);
    const svg = plotSpectrogram({ sampleRate: 16000, channels: [padded] }, { start: 10, width: 500 });
    const [, from, to] = /M([\d.]+) -14H([\d.]+)/.exec(svg)!.map(Number);
    const secondsAt = (x: number) => (x - xOfTick(svg, '12')) / (xOfTick(svg, '13') - xOfTick(svg, '12'));
    expect(Math.abs(secondsAt(from) - words[0].start)).toBeLessThan(0.25);
    expect(Math.abs(secondsAt(to) - words[0].end)).toBeLessThan(0.25);
    const silent = plotSpectrogram({ sampleRate: 16000, channels: [new Float32Array(8000)] });
    expect(silent).not.toMatch(/ -14H|NaN/);
    expect(Math.max(...pixelsOf(silent).flat())).toBe(0);
  });
});

it('marks the EER on the DET axes', () => {
  const svg = plotDet([{ ...evaluateTrials(plantedTrials()), eer: 0.05, name: 'ours' }]);
  expect(Number(/circle cx="([\d.]+)"/.exec(svg)![1])).toBe(xOfTick(svg, '5'));
  expect(textsOf(svg)).toEqual(expect.arrayContaining(['ours: EER 5%', 'False accepts (%)', 'Misses (%)']));
});

describe('files', () => {
  const svg = plotAttention(
    matrixFromRows([
      [1, 0],
      [0, 1],
    ]),
    { width: 300, height: 200 },
  );

  it("are SVG or PNG, and never replace someone else's", async () => {
    const path = join(scratchFolder(), 'plot.SVG');
    await writePlot(path, svg);
    expect(readFileSync(path, 'utf8')).toBe(`${svg}\n`);
    writeFileSync(path, 'mine');
    await expect(writePlot(path, svg)).rejects.toMatchObject({ code: 'conflict' });
    await expect(writePlot(`${path}.jpg`, svg)).rejects.toThrow('.svg or .png');
  });

  // A machine with fontconfig has a font.
  describeWith(['fc-list'], 'as PNG', () => {
    it('have twice the pixels, and hold the heat map', async () => {
      const path = join(scratchFolder(), 'plot.png');
      await writePlot(path, svg);
      const png = readFileSync(path);
      expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([
        'PNG',
        600,
        400,
      ]);
      const { Resvg } = await import('@resvg/resvg-js');
      const { pixels } = new Resvg(svg, { imageRendering: 1 }).render();
      const at = 4 * (130 * 300 + 80);
      expect([...pixels.subarray(at, at + 3)]).toEqual([0xfd, 0xe7, 0x25]);
    });
  });
});
