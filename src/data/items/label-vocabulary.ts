import { SonorantError } from '../../core/errors.js';
import { writeOutput } from '../../core/io/write-file.js';
import { encodeJson, isRecord, loadJson, type JsonFormat } from '../../core/io/json-file.js';
import { checkChoice } from '../../core/options.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { compareText, listSome } from '../../core/text/text.js';
import type { TextOptions } from '../../core/io/text-file.js';

/** The classes of a task: label `labels[i]` has the code i. One vocabulary serves every split. */
export interface LabelVocabulary {
  readonly labels: readonly string[];
}

export const LABEL_ENCODINGS = ['int32', 'int64', 'one-hot'] as const;
export type LabelEncoding = (typeof LABEL_ENCODINGS)[number];

const FORMAT: JsonFormat = { name: 'sonorant-labels', version: 1 };
const codesByVocabulary = new WeakMap<readonly string[], Map<string, number>>();

/** The distinct labels, sorted: by value if all are whole numbers, so that `10` follows `9`. */
export function fitLabelVocabulary(labels: Iterable<string>): LabelVocabulary {
  const distinct = [...new Set(labels)].sort(compareText);
  if (distinct.every((label) => /^-?\d+$/.test(label))) distinct.sort((a, b) => Number(a) - Number(b));
  return { labels: distinct };
}

/** The code of one label. `where` names its item, should the label be unknown. */
export function labelCode({ labels }: LabelVocabulary, label: string, where?: string): number {
  let codes = codesByVocabulary.get(labels);
  if (!codes) codesByVocabulary.set(labels, (codes = new Map(labels.map((name, code) => [name, code]))));
  const code = codes.get(label);
  if (code !== undefined) return code;
  throw new SonorantError('mismatch', {
    where,
    problem: `The label "${label}" is not in the vocabulary (${listSome(labels)}).`,
    remedy: 'Fit one vocabulary on the whole corpus, before it is split.',
  });
}

/** Labels as codes of shape [items], int32 by default, or as float32 one-hot rows of shape [items, classes]. */
export function encodeLabels(
  vocabulary: LabelVocabulary,
  labels: readonly string[],
  encoding: LabelEncoding = 'int32',
): Tensor<Int32Array | BigInt64Array | Float32Array> {
  checkChoice('encoding', encoding, LABEL_ENCODINGS);
  const codes = Int32Array.from(labels, (label) => labelCode(vocabulary, label));
  if (encoding === 'int32') return { shape: [codes.length], data: codes };
  if (encoding === 'int64') return { shape: [codes.length], data: BigInt64Array.from(codes, BigInt) };
  const classes = vocabulary.labels.length;
  const data = new Float32Array(codes.length * classes);
  codes.forEach((code, item) => (data[item * classes + code] = 1));
  return { shape: [codes.length, classes], data };
}

/** Codes as labels again. Rows of shape [items, classes], one-hot or a model's scores, give their largest. */
export function decodeLabels({ labels }: LabelVocabulary, { shape, data }: Tensor): string[] {
  const refuse = (problem: string): never => {
    const remedy = 'Use the vocabulary that encoded the labels.';
    throw new SonorantError('mismatch', {
      problem: `${problem}, but there are ${labels.length} labels.`,
      remedy,
    });
  };
  if (shape.length !== 1 && (shape.length !== 2 || shape[1] !== labels.length)) {
    refuse(`The shape is [${shape.join(', ')}]`);
  }
  return Array.from({ length: shape[0] }, (_, item) => {
    if (shape.length === 1)
      return labels[Number(data[item])] ?? refuse(`Item ${item} has the code ${data[item]}`);
    const row = item * labels.length;
    let best = 0;
    for (let code = 0; code < labels.length; code++) {
      if (data[row + code] > data[row + best]) best = code;
      if (!Number.isNaN(data[row + code])) continue;
      const remedy = 'Check whether training has diverged.';
      throw new SonorantError('bad-data', { problem: `Item ${item} has a score of NaN.`, remedy });
    }
    return labels[best];
  });
}

export function encodeLabelVocabulary({ labels }: LabelVocabulary): Uint8Array {
  return encodeJson(FORMAT, { labels });
}

/** Saves a vocabulary as JSON. */
export function saveLabelVocabulary(path: string, vocabulary: LabelVocabulary): void {
  writeOutput(path, [encodeLabelVocabulary(vocabulary)]);
}

/** Loads what `saveLabelVocabulary` or `sonorant split` wrote, or a plain JSON list of labels. */
export function loadLabelVocabulary(path: string, options: TextOptions = {}): LabelVocabulary {
  const remedy =
    'Give the labels.json of `splitCorpus`, or a JSON list of distinct labels in quotation marks.';
  const saved = loadJson(path, FORMAT, remedy, options);
  const labels = isRecord(saved) && saved.format === FORMAT.name ? saved.labels : saved;
  const listed = Array.isArray(labels) && new Set(labels).size === labels.length;
  if (listed && labels.every((label) => typeof label === 'string')) return { labels };
  throw new SonorantError('bad-file', { where: path, problem: 'This is not a label vocabulary.', remedy });
}
