// Stores that an encoder fills from the audio of a corpus.
import { counted } from '../../core/text/text.js';
import { executorOf, warn, workOf, type WorkOptions } from '../../core/work/work.js';
import { utteranceAt, type Corpus } from '../../corpus/corpus.js';
import { utteranceKeys } from '../../corpus/utterance-key.js';
import { resolveDevice } from '../../numeric/onnx/device.js';
import { buildStore, type BuiltStore, type StorePlan } from '../../store/build-store.js';
import type { WarningCode } from '../cautions.js';
import type { EncodeOptions } from '../encoders/encoder.js';
import { checkIsRecogniser } from '../load-recogniser.js';
import { networkOf, type Recogniser } from '../recogniser-model.js';
import { checkTakesAudio } from '../recogniser/listener.js';
import { embeddingShard, evidenceShard, FACTS, type EncodeInput } from './encode-tasks.js';

export interface EmbedCorpusOptions extends WorkOptions {
  /** For a neural model: leaves out silence and tones, as enrollment does. By default all the audio goes in, as in other toolkits. */
  readonly speechOnly?: boolean;
  /** Leaves out bad files and records them, instead of failing. */
  readonly skipBad?: boolean;
}

/** A network takes about a tenth of a second for an utterance. */
const UTTERANCES_A_SHARD = 12;

const COUNTED: readonly (readonly [WarningCode, string])[] = [
  ['channels-cancel', 'channels that cancel each other, so the first was used.'],
  ['several-voices', 'different voices on different channels. Choose one with `channel`.'],
  ['incomplete-audio', 'a fault, and may be incomplete.'],
];

async function buildEncoded<Extra extends object>(
  recogniser: Recogniser,
  corpus: Corpus,
  out: string,
  plan: Pick<
    StorePlan<Omit<EncodeInput, 'forms'> & Extra>,
    'stage' | 'arrays' | 'provenance' | 'task' | 'skipBad'
  > & { readonly extra: Extra },
  work: WorkOptions,
): Promise<BuiltStore> {
  const gpu = await resolveDevice(work);
  const keys = await utteranceKeys(corpus, work);
  const shared = executorOf(work).share(recogniser);
  const built = await buildStore(
    out,
    {
      ...plan,
      provenance: { ...plan.provenance, ...(gpu && { gpu }) },
      table: corpus.table,
      keyOf: (row) => `${keys[row]}${corpus.channel === 'mix' ? ' mixed' : ''}`,
      costOf: () => 1 / UTTERANCES_A_SHARD,
      inputFor: (rows) => ({
        recogniser: shared,
        gpu,
        utterances: rows.map((row) => utteranceAt(corpus, row)),
        ...plan.extra,
      }),
    },
    work,
  );
  for (const [code, text] of COUNTED) {
    if (built.tallies[code] > 0)
      warn(
        work,
        `${corpus.source}: ${counted(built.tallies[code], 'recording has', 'recordings have')} ${text}`,
        code,
      );
  }
  return built;
}

/** What identifies a network's output, whatever back end follows it. */
function encoderKey(recogniser: Recogniser): object {
  const network = networkOf(recogniser);
  const detector = recogniser.segmenter && { detector: recogniser.segmenter.sha256 };
  return {
    ...(network ? { network: network.sha256, features: network.features } : { recogniser: recogniser.id }),
    ...detector,
  };
}

/** A network's evidence, with bad files left out and listed. */
export function storeEvidence(
  recogniser: Recogniser,
  corpus: Corpus,
  out: string,
  forms: EncodeOptions,
  work: WorkOptions & { readonly stage: string },
): Promise<BuiltStore> {
  const arrays = [
    { name: 'full', dtype: 'float32' },
    { name: 'narrow', dtype: 'float32' },
    { name: 'facts', dtype: 'float32', rowShape: [FACTS.length] },
  ] as const;
  const provenance = {
    kind: 'evidence',
    encoder: encoderKey(recogniser),
    warped: !!forms.warped,
    narrowed: !!forms.narrowed,
  };
  return buildEncoded(
    recogniser,
    corpus,
    out,
    { stage: work.stage, arrays, provenance, task: evidenceShard, skipBad: true, extra: { forms } },
    workOf(work),
  );
}

/**
 * Writes a store with a vector for each utterance, in parallel: a network's embedding, or the last system's vector of a
 * classical recogniser. Items keep their columns, and only what is new or changed is computed.
 *
 * @example
 * ```ts
 * import { readCorpus } from 'sonorant/corpus';
 * import { embedCorpus, loadStarterRecogniser } from 'sonorant/speakers';
 *
 * const { store } = await embedCorpus(loadStarterRecogniser(), await readCorpus('recordings'), 'vectors');
 * console.log(store.length);
 * ```
 */
export async function embedCorpus(
  recogniser: Recogniser,
  corpus: Corpus,
  out: string,
  options: EmbedCorpusOptions = {},
): Promise<Omit<BuiltStore, 'tallies'>> {
  checkIsRecogniser(recogniser);
  checkTakesAudio(recogniser, corpus.source);
  const { speechOnly = false, skipBad } = options;
  const arrays = [{ name: 'features', dtype: 'float32' }] as const;
  const provenance = {
    kind: 'embeddings',
    embeddings: { ...encoderKey(recogniser), speechOnly: speechOnly || !networkOf(recogniser) },
  };
  const plan = {
    stage: 'Embeddings',
    arrays,
    provenance,
    task: embeddingShard,
    skipBad,
    extra: { speechOnly },
  };
  const { store, computed, reused, skipped } = await buildEncoded(
    recogniser,
    corpus,
    out,
    plan,
    workOf(options),
  );
  return { store, computed, reused, skipped };
}
