// The library's messages name its options and functions, in backticks. On the command line they are flags and commands.

/** Terms whose flag is not simply the option in kebab case. */
const TERMS: Readonly<Record<string, string>> = {
  alignWordPairs: '`sonorant pairs`',
  auditCorpus: '`sonorant info`',
  buildEmbeddings: '`sonorant embed`',
  buildStatistics: '`sonorant stats`',
  calibrateRecogniser: '`sonorant calibrate`',
  extractFeatures: '`sonorant features`',
  importStore: '`sonorant import`',
  splitCorpus: '`sonorant split`',
  selectItems: '--min-frames',
  folder: '--queue-folder',
  wait: '--queue-wait',
};

/** Users' text stands in double quotes, and is passed over. A term is `name`, `name: false` or `name: "value"`. */
const QUOTED_OR_TERM = /"[^"\n]*"|`([a-z][a-zA-Z]*)(?:: (?:(false)|"([^"`]*)"))?`/g;

/** A message of the library, for someone at the command line. */
export function inCommandTerms(message: string): string {
  return message.replace(QUOTED_OR_TERM, (whole, name?: string, isOff?: string, value?: string) => {
    if (name === undefined) return whole;
    if (Object.hasOwn(TERMS, name)) return TERMS[name];
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return isOff ? `--no-${flag}` : `--${flag}${value === undefined ? '' : ` ${value}`}`;
  });
}
