// Audio as it happens, in blocks: from the microphone, or from a file that is being played.

/** Gives blocks of mono samples to `onBlock` until `signal` aborts or the audio ends. */
export type Feed = (
  signal: AbortSignal,
  onBlock: (samples: Float32Array, sampleRate: number) => void,
) => Promise<void>;

// These three are made for calls. They reshape the spectrum, which is what tells voices apart.
const RAW = { autoGainControl: false, noiseSuppression: false, echoCancellation: false };
const REFUSALS: Readonly<Record<string, string>> = {
  NotAllowedError: 'The browser denied this page the microphone. Allow it in the address bar, or use a file.',
  NotFoundError: 'No microphone was found. Connect one, or use a file.',
  NotReadableError: 'The microphone could not be opened. Close other programs that use it, or use a file.',
};

async function openMicrophone(): Promise<MediaStream> {
  if (!navigator.mediaDevices) throw new Error('Browsers offer the microphone only on HTTPS and localhost.');
  return navigator.mediaDevices.getUserMedia({ audio: RAW }).catch((cause: Error) => {
    throw new Error(REFUSALS[cause.name] ?? cause.message, { cause });
  });
}

/** `connect` gives the node to listen to, and what fires `ended` when it has no more. */
async function capture(
  connect: (context: AudioContext) => Promise<[AudioNode, EventTarget]>,
  ...[signal, onBlock]: Parameters<Feed>
): Promise<void> {
  const context = new AudioContext();
  try {
    await context.audioWorklet.addModule('capture-worklet.js');
    const [source, ending] = await connect(context);
    const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: 'explicit' } as const;
    const worklet = new AudioWorkletNode(context, 'capture', mono);
    worklet.port.onmessage = ({ data }) => signal.aborted || onBlock(data, context.sampleRate);
    source.connect(worklet);
    await new Promise((resolve) => {
      if (signal.aborted) resolve(undefined);
      signal.addEventListener('abort', resolve);
      ending.addEventListener('ended', resolve);
    });
    worklet.port.onmessage = null;
  } finally {
    await context.close();
  }
}

export const microphone: Feed = async (signal, onBlock) => {
  const stream = await openMicrophone();
  const [track] = stream.getAudioTracks();
  try {
    await capture(async (context) => [context.createMediaStreamSource(stream), track], signal, onBlock);
  } finally {
    track.stop();
  }
};

/** Plays a WAV file aloud, and hears it as a microphone would. */
export function playback(wav: Blob): Feed {
  async function connect(context: AudioContext): Promise<[AudioNode, EventTarget]> {
    const source = new AudioBufferSourceNode(context, {
      buffer: await context.decodeAudioData(await wav.arrayBuffer()),
    });
    source.connect(context.destination);
    source.start();
    return [source, source];
  }
  return (signal, onBlock) => capture(connect, signal, onBlock);
}
