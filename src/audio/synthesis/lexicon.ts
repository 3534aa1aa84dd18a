// The phones (named as in ARPAbet) and words of the synthetic voices. Figures are rough ones for a man.

export interface Phone {
  /** The first three formants, in hertz, and where a diphthong takes them. */
  readonly formants: readonly number[];
  readonly glide?: readonly number[];
  readonly seconds: number;
  /** Amplitudes of the glottal source and of friction noise. */
  readonly voicing: number;
  readonly friction: number;
  /** Where the friction noise peaks, in hertz. */
  readonly hiss: number;
  /** Silent until a burst at its end. */
  readonly isStop?: boolean;
}

const voiced = (formants: number[], seconds: number, voicing: number): Phone => ({
  formants,
  seconds,
  voicing,
  friction: 0,
  hiss: 3000,
});
const vowel = (formants: number[], glide?: number[]): Phone => ({
  ...voiced(formants, glide ? 0.19 : 0.13, 1),
  glide,
});
const fricative = (formants: number[], hiss: number, friction: number, voicing = 0): Phone => ({
  formants,
  seconds: 0.09,
  voicing,
  friction,
  hiss,
});
const stop = (formants: number[], hiss: number, voicing = 0): Phone => ({
  formants,
  seconds: 0.08,
  voicing,
  friction: 0.5,
  hiss,
  isStop: true,
});

export const PHONES: Readonly<Record<string, Phone>> = {
  IY: vowel([280, 2250, 2950]),
  IH: vowel([400, 1950, 2550]),
  EH: vowel([540, 1800, 2480]),
  AA: vowel([730, 1100, 2450]),
  AH: vowel([630, 1200, 2400]),
  AO: vowel([570, 850, 2420]),
  UW: vowel([310, 900, 2250]),
  AY: vowel([700, 1200, 2500], [400, 1950, 2550]),
  AW: vowel([700, 1250, 2500], [430, 950, 2350]),
  EY: vowel([490, 1800, 2500], [320, 2150, 2700]),
  OW: vowel([540, 1050, 2350], [420, 850, 2300]),
  W: voiced([300, 650, 2200], 0.07, 0.6),
  Y: voiced([260, 2100, 3000], 0.07, 0.6),
  R: voiced([340, 1100, 1450], 0.07, 0.7),
  L: voiced([330, 1050, 2850], 0.07, 0.6),
  N: voiced([260, 1450, 2550], 0.08, 0.45),
  F: fricative([340, 1100, 2100], 2200, 0.12),
  V: fricative([240, 1100, 2100], 2200, 0.08, 0.3),
  TH: fricative([320, 1300, 2550], 6000, 0.12),
  S: fricative([320, 1400, 2550], 5200, 0.5),
  Z: fricative([250, 1400, 2550], 5200, 0.3, 0.3),
  P: stop([400, 1100, 2150], 900),
  T: stop([400, 1600, 2600], 4000),
  D: stop([220, 1600, 2600], 3600, 0.15),
  K: stop([300, 1950, 2800], 2000),
  G: stop([220, 1950, 2800], 1900, 0.15),
};

export const PRONUNCIATIONS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    zero: 'Z IH R OW',
    one: 'W AH N',
    two: 'T UW',
    three: 'TH R IY',
    four: 'F AO R',
    five: 'F AY V',
    six: 'S IH K S',
    seven: 'S EH V AH N',
    eight: 'EY T',
    nine: 'N AY N',
    yes: 'Y EH S',
    no: 'N OW',
    go: 'G OW',
    stop: 'S T AA P',
    left: 'L EH F T',
    down: 'D AW N',
  }),
);

/** The words that `synthesiseSpeech` can say: the ten digits in order, then six commands. */
export const SYNTHETIC_WORDS: readonly string[] = [...PRONUNCIATIONS.keys()];
