// Audio for the recogniser, from the microphone or from a file.
import { readAudio } from 'sonorant';

// These three are made for calls. They reshape the spectrum, which is what tells voices apart.
const RAW = { autoGainControl: false, noiseSuppression: false, echoCancellation: false };
const REFUSALS = {
  NotAllowedError: 'The browser denied this page the microphone. Allow it in the address bar, or use a file.',
  NotFoundError: 'No microphone was found. Connect one, or use a file.',
  NotReadableError: 'The microphone could not be opened. Close other programs that use it, or use a file.',
};

async function openMicrophone() {
  if (!navigator.mediaDevices) throw new Error('Browsers offer the microphone only on HTTPS and localhost.');
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: RAW });
  } catch (cause) {
    throw new Error(REFUSALS[cause.name] ?? cause.message, { cause });
  }
}

/** Raw mono PCM at the device's own rate, until `signal` aborts. `onSamples(block, rate)` sees it arrive. */
export async function record(signal, onSamples) {
  const stream = await openMicrophone();
  const context = new AudioContext();
  const blocks = [];
  try {
    await context.audioWorklet.addModule('capture-worklet.js');
    const options = { numberOfOutputs: 0, channelCount: 1, channelCountMode: 'explicit' };
    const capture = new AudioWorkletNode(context, 'capture', options);
    capture.port.onmessage = ({ data }) => {
      if (signal.aborted) return;
      blocks.push(data);
      onSamples(data, context.sampleRate);
    };
    context.createMediaStreamSource(stream).connect(capture);
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
  } finally {
    for (const track of stream.getTracks()) track.stop();
    await context.close();
  }
  const samples = new Float32Array(await new Blob(blocks).arrayBuffer());
  return { name: 'The recording', sampleRate: context.sampleRate, channels: [samples] };
}

/** Decodes with Sonorant, as Node would. Other formats, such as a phone's .m4a, are left to the browser. */
export async function readFile(file, sampleRate) {
  const bytes = await file.arrayBuffer();
  try {
    return { name: file.name, ...(await readAudio(new Uint8Array(bytes))) };
  } catch (cause) {
    if (cause.code !== 'unsupported') throw new Error(`${file.name}: ${cause.problem}`, { cause });
  }
  const decoded = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(bytes).catch((cause) => {
    throw new Error(`${file.name} is not audio that this browser can read. Try WAV, FLAC or MP3.`, { cause });
  });
  const channels = Array.from({ length: decoded.numberOfChannels }, (_, c) => decoded.getChannelData(c));
  return { name: file.name, sampleRate, channels };
}
