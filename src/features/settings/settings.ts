export const FEATURE_KINDS = ['spectrum', 'mel', 'cepstrum'] as const;
export const WINDOW_SHAPES = ['hann', 'hamming', 'blackman', 'povey', 'rectangular'] as const;
export const EDGE_RULES = ['snip', 'mirror', 'zeros', 'reflect'] as const;
export const MEL_SCALES = ['kaldi', 'slaney', 'htk'] as const;
export const LOG_SCALES = ['none', 'ln', 'log10', 'db'] as const;
export const NORMALISATIONS = ['none', 'utterance', 'sliding', 'speaker', 'corpus'] as const;

/** All that decides the features of a waveform, in the order of the steps. Plain JSON: see `featureSettings`. */
export interface FeatureSettings {
  /** How far to go: Fourier bins, mel bands, or their cosine transform. */
  readonly kind: (typeof FEATURE_KINDS)[number];
  /** Audio is resampled to this rate. With null, each recording keeps its own. */
  readonly sampleRate: number | null;
  /** Multiplies samples whose full scale is 1. Kaldi's is 32768. */
  readonly sampleScale: number;
  /** Standard deviation of Gaussian noise added to the scaled samples. */
  readonly dither: number;
  /** Seeds the dither. */
  readonly seed: number;

  /** The window, in seconds (rounded down to samples) or in samples. With both null it is `fftSize` long. */
  readonly windowSeconds: number | null;
  readonly windowSamples: number | null;
  /** The step between frames, in seconds (rounded down to samples) or in samples. */
  readonly hopSeconds: number | null;
  readonly hopSamples: number | null;
  /**
   * `snip` keeps only whole windows, and `mirror` is Kaldi's `--snip-edges=false`. `zeros` (librosa) and
   * `reflect` (PyTorch) pad the audio so that frame t is centred on sample t × hop.
   */
  readonly edges: (typeof EDGE_RULES)[number];
  /** Leaves out the last frame, as Whisper does. */
  readonly dropLastFrame: boolean;
  /** Subtracts each frame's mean. */
  readonly removeDc: boolean;
  /** c in x[n] - c x[n - 1]. */
  readonly preemphasis: number;
  /** Pre-emphasises each frame alone, as Kaldi does, and not the whole signal. */
  readonly preemphasiseFrames: boolean;
  readonly window: (typeof WINDOW_SHAPES)[number];
  /** A periodic window (librosa, PyTorch), and not a symmetric one (Kaldi). */
  readonly periodicWindow: boolean;
  /** Any size that holds the window. With null, the first power of two that does. */
  readonly fftSize: number | null;
  /** 1 for magnitudes, 2 for powers. */
  readonly power: number;

  readonly bands: number;
  /** Hertz. */
  readonly lowFrequency: number;
  /** Hertz. Zero or less counts down from half the sample rate. */
  readonly highFrequency: number;
  /** `kaldi` has triangles that are straight in mels. `slaney` and `htk` are librosa's, straight in hertz. */
  readonly melScale: (typeof MEL_SCALES)[number];
  /** Gives each filter an area of 1 over hertz (librosa), and not a height of 1. */
  readonly unitArea: boolean;

  readonly log: (typeof LOG_SCALES)[number];
  /** The least value that the logarithm is taken of. */
  readonly floor: number;
  /** Decibels under the utterance's largest value at which values are floored. */
  readonly dynamicRange: number | null;
  /** Measures logarithms from the utterance's own level, so that its gain does not matter. */
  readonly relativeLevel: boolean;
  /** Logarithms become (value + logOffset) × logGain. */
  readonly logOffset: number;
  readonly logGain: number;

  /** Coefficients kept of the orthonormal DCT-II, the zeroth included. */
  readonly cepstra: number;
  /** L in Kaldi's weights 1 + (L / 2) sin(πk / L), or 0 for none. */
  readonly lifter: number;
  /** Puts the frame's energy in column 0: in place of the zeroth cepstrum, or before the bins or bands. */
  readonly energy: boolean;
  /** 1 appends deltas, 2 their deltas too, as Kaldi's `add-deltas` does. */
  readonly deltas: number;
  /** Frames on each side of a delta. */
  readonly deltaWidth: number;

  /** Over what the mean is subtracted. `speaker` and `corpus` need `extractFeatures`. */
  readonly normalise: (typeof NORMALISATIONS)[number];
  /** Also divides by the standard deviation. */
  readonly normaliseVariance: boolean;
  /** Takes the deltas of normalised frames, as `apply-cmvn | add-deltas` does, and does not normalise them. */
  readonly normaliseFirst?: boolean;
  /** Frames in the centred window of `sliding`. */
  readonly slidingFrames: number;

  /** Adds a speech mask and a bandwidth. */
  readonly detectSpeech: boolean;
  /** Speech is at most this many decibels under the utterance's level, */
  readonly speechRange: number;
  /** at least this many above its noise, */
  readonly speechMargin: number;
  /** and in a stretch whose spectral shape varies by at least this many. 0 turns that test off. */
  readonly speechVariation: number;
  /** Seconds on each side of speech that count as speech. */
  readonly speechPadding: number;
  /** Drops the other frames, after deltas and normalisation. */
  readonly speechOnly: boolean;

  /** Adds the Fourier bins, on the same log scale, as a second array named `linear`. */
  readonly linear: boolean;
}
