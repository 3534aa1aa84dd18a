import type { Audio } from '../../audio/audio.js';
import { warningCounter } from '../../audio/warnings.js';
import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import { checkInteger } from '../../core/options.js';
import { columnOf, textAt } from '../../core/text/table.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { counted, formatCount } from '../../core/text/text.js';
import { reportProgress, runInOrder, type WorkOptions } from '../../core/work/work.js';
import { utteranceAt, whereIs, type Corpus, type Utterance } from '../../corpus/corpus.js';
import { rereadUtterance } from '../../corpus/utterance-audio.js';
import { readUtteranceFeatures } from '../../corpus/utterance-features.js';
import { measureUtterances, type Measured, type Reading } from '../../corpus/audit/measure-utterances.js';
import { describeShape, TIME, type Items, type TimeRange } from './items.js';
import { withRecipe } from '../dataset/recipe.js';
import { rangeWithin } from './time-axis.js';

const UTTERANCES_A_TASK = 32;

export interface CorpusItemsOptions extends Reading, WorkOptions {}

/** What every item of a corpus must agree on. A waveform has a rate, and precomputed features have none. */
interface Form {
  readonly shape: readonly (number | string)[];
  readonly sampleRate?: number;
}

interface Survey extends Form {
  readonly lengths: Uint32Array;
  /** Of the contents of all files. */
  readonly key: string;
}

function formOf({ width, sampleRate }: Measured): Form {
  return { shape: sampleRate === undefined ? [TIME, ...width] : [...width, TIME], sampleRate };
}

function describeForm({ shape, sampleRate }: Form): string {
  if (sampleRate === undefined) return `features of shape ${describeShape(shape)}`;
  return `${counted(shape[0] as number, 'channel')} at ${formatCount(sampleRate)} Hz`;
}

async function surveyOf(corpus: Corpus, reading: Reading, work: WorkOptions): Promise<Survey> {
  const lengths = new Uint32Array(checkInteger('The number of utterances', corpus.table.length, 1));
  function* jobs(): Generator<{ utterances: Utterance[]; reading: Reading }> {
    for (let start = 0; start < lengths.length; start += UTTERANCES_A_TASK) {
      const length = Math.min(UTTERANCES_A_TASK, lengths.length - start);
      yield { utterances: Array.from({ length }, (_, i) => utteranceAt(corpus, start + i)), reading };
    }
  }
  const warnings = warningCounter();
  let first: Form | undefined;
  let [row, key] = [0, ''];
  for await (const block of runInOrder(measureUtterances, jobs(), work)) {
    for (const measured of block) {
      const form = formOf(measured);
      first ??= form;
      if (describeForm(form) !== describeForm(first)) {
        throw new SonorantError('bad-data', {
          where: whereIs(corpus, row),
          problem: `It has ${describeForm(form)}, but the first item has ${describeForm(first)}.`,
          remedy: first.sampleRate
            ? 'Give a sample rate, and a channel or "mix".'
            : 'Give features of one shape.',
        });
      }
      if (measured.warnings?.length) warnings.add(whereIs(corpus, row), measured.warnings);
      lengths[row++] = measured.length;
    }
    key = fingerprint([key, block.map((measured) => measured.key)]);
    reportProgress(work, 'Measuring items', row, lengths.length);
  }
  warnings.report(work);
  const { shape, sampleRate } = first as Form;
  return { shape, sampleRate, lengths, key };
}

/** Channels × samples. */
export function waveformOf({ channels }: Pick<Audio, 'channels'>): Tensor<Float32Array> {
  const shape = [channels.length, channels[0].length];
  if (channels.length === 1) return { shape, data: channels[0] };
  const data = new Float32Array(shape[0] * shape[1]);
  channels.forEach((samples, channel) => data.set(samples, channel * shape[1]));
  return { shape, data };
}

export function surveyedItems(corpus: Corpus, survey: Survey, reading: Reading): Items {
  const { lengths, shape, sampleRate } = survey;
  const ids = columnOf(corpus.table, 'id');

  async function readSamples(
    utterance: Utterance,
    rate: number,
    range: TimeRange,
    length: number,
  ): Promise<Tensor> {
    if (range.start === range.end) return { shape: [shape[0] as number, 0], data: new Float32Array(0) };
    // Counted from the segment's first sample, so that a start midway between two samples rounds only once.
    const offset = utterance.start ?? 0;
    const secondsAt = (sample: number): number => (Math.round(offset * rate) + sample) / rate - offset;
    const start = range.start > 0 ? secondsAt(range.start) : undefined;
    const end = range.end < length ? secondsAt(range.end) : undefined;
    const waveform = waveformOf(await rereadUtterance(utterance, { ...reading, start, end }));
    if (waveform.shape[1] === range.end - range.start) return waveform;
    throw new SonorantError('mismatch', {
      where: utterance.where,
      problem: 'The audio has changed since it was measured.',
      remedy: 'Make the items again.',
    });
  }

  const items: Items = {
    length: lengths.length,
    arrays: { [sampleRate ? 'waveform' : 'features']: { dtype: 'float32', shape } },
    sampleRate,
    timing: sampleRate ? { frameShift: 1 / sampleRate } : undefined,
    table: () => corpus.table,
    idAt: (index) => textAt(ids, index),
    lengthAt: (index) => lengths[index],
    async get(index, _, part) {
      const utterance = utteranceAt(corpus, checkInteger('The item index', index, 0, lengths.length - 1));
      const range = rangeWithin(0, lengths[index], part);
      const arrays: Record<string, Tensor> = sampleRate
        ? { waveform: await readSamples(utterance, sampleRate, range, lengths[index]) }
        : { features: readUtteranceFeatures(utterance, range) };
      return { id: utterance.id, arrays };
    },
  };
  const columns = corpus.table.columns.filter(({ name }) => name !== 'path');
  const identity = (): unknown => [survey.key, columns, reading];
  return withRecipe(items, import.meta.url, surveyedItems, [corpus, survey, reading], { identity });
}

/**
 * The utterances of a corpus, read when they are needed: `waveform`, channels × samples, or `features` if the
 * corpus lists precomputed ones. Each is read once now, on threads, to learn its length and find any damage.
 */
export async function corpusItems(corpus: Corpus, options: CorpusItemsOptions = {}): Promise<Items> {
  const reading = { sampleRate: options.sampleRate, channel: options.channel };
  return surveyedItems(corpus, await surveyOf(corpus, reading, options), reading);
}
