// A scrolling mel spectrogram, with a column of pixels for each 10 ms frame and a row for each band.
import { createFeatureStream, featureSettings, type FeatureStream } from 'sonorant/features';

const RANGE_DECIBELS = 65;
/** The top of the colour scale rises with the loudest band so far, from here. */
const LEAST_PEAK_DECIBELS = 80;
const COLOURS = ['#10172a', '#232a66', '#2563c9', '#22b8a8', '#f4e04d', '#fffbe6'];

/** 256 RGBA colours, from quiet to loud. */
function makePalette(): Uint32Array {
  const context = new OffscreenCanvas(256, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  const gradient = context.createLinearGradient(0, 0, 256, 0);
  COLOURS.forEach((colour, i) => gradient.addColorStop(i / (COLOURS.length - 1), colour));
  context.fillStyle = gradient;
  context.fillRect(0, 0, 256, 1);
  return new Uint32Array(context.getImageData(0, 0, 256, 1).data.buffer);
}

/** Returns the function that draws each block of samples. */
export function createSpectrogram(
  canvas: HTMLCanvasElement,
): (samples: Float32Array, sampleRate: number) => void {
  const { width, height: bands } = canvas;
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const palette = makePalette();
  const settings = featureSettings('kaldi-fbank', { sampleRate: 16000, bands, log: 'db', fftSize: 1024 });
  let stream: FeatureStream | undefined;
  let peak = LEAST_PEAK_DECIBELS;

  return (samples, sampleRate) => {
    stream ??= createFeatureStream(settings, sampleRate);
    const { rows, data } = stream.push(samples).features;
    if (rows === 0) return;
    for (const value of data) peak = Math.max(peak, value);
    const image = context.createImageData(rows, bands);
    const pixels = new Uint32Array(image.data.buffer);
    data.forEach((value, at) => {
      const level = Math.max(0, 1 - (peak - value) / RANGE_DECIBELS);
      pixels[(bands - 1 - (at % bands)) * rows + Math.floor(at / bands)] = palette[Math.round(255 * level)];
    });
    context.drawImage(canvas, -rows, 0);
    context.putImageData(image, width - rows, 0);
  };
}
