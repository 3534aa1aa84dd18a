// A scrolling mel spectrogram, with a column of pixels for each 10 ms frame and a row for each band.
import { createFeatureStream, featureSettings, toMono } from 'sonorant';

const FRAMES_A_SECOND = 100;
const RANGE_DECIBELS = 65;
/** The top of the colour scale rises with the loudest band so far, from here. */
const LEAST_PEAK_DECIBELS = 80;
const COLOURS = ['#10172a', '#232a66', '#2563c9', '#22b8a8', '#f4e04d', '#fffbe6'];

/** 256 RGBA colours, from quiet to loud. */
function makePalette() {
  const context = new OffscreenCanvas(256, 1).getContext('2d');
  const gradient = context.createLinearGradient(0, 0, 256, 0);
  COLOURS.forEach((colour, i) => gradient.addColorStop(i / (COLOURS.length - 1), colour));
  context.fillStyle = gradient;
  context.fillRect(0, 0, 256, 1);
  return new Uint32Array(context.getImageData(0, 0, 256, 1).data.buffer);
}

export function createSpectrogram(canvas) {
  const { width, height: bands } = canvas;
  const context = canvas.getContext('2d');
  const palette = makePalette();
  const settings = featureSettings('kaldi-fbank', { sampleRate: 16000, bands, log: 'db', fftSize: 1024 });
  let stream, peak;

  function clear() {
    stream = undefined;
    peak = LEAST_PEAK_DECIBELS;
    context.clearRect(0, 0, width, bands);
  }

  function push(samples, sampleRate) {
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
  }

  /** Shows as much of a recording's start as fits. */
  function show(audio) {
    clear();
    const samples = Math.floor((width / FRAMES_A_SECOND) * audio.sampleRate);
    push(toMono(audio).subarray(0, samples), audio.sampleRate);
  }

  clear();
  return { clear, push, show };
}
