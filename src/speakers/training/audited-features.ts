// The audit and the features of some corpora, from one decoding. The features' sample rate depends on the audit,
// so it is first taken from a sample of the recordings, and in the rare case that this misleads they are made again.
import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { rowsByCategory } from '../../core/text/table.js';
import { runTogether } from '../../core/work/run-together.js';
import { workOf, type WorkEvent, type WorkOptions } from '../../core/work/work.js';
import { auditCorpus, auditKnowing, type CorpusAudit } from '../../corpus/audit/audit-corpus.js';
import { speakersOf } from '../../corpus/corpus-speakers.js';
import { selectUtterances, type Corpus } from '../../corpus/corpus.js';
import { storedFacts } from '../../extraction/features/build-speech.js';
import { guessSeconds } from '../../extraction/features/extraction-plan.js';
import { sampleRows } from '../../extraction/features/extraction-size.js';
import { sum } from '../../numeric/vectors.js';
import { cachedRecord } from '../../store/cache/record-cache.js';
import { closeBranches, extractBranches, type BranchStores } from '../batch/extract-branches.js';
import { checkRecogniserCapacity, type CapacityOptions } from './capacity.js';
import {
  branchRecipes,
  chooseSampleRate,
  COPIES,
  copiesOf,
  type BranchRecipe,
  type RecipeChoices,
} from './recipe.js';
import { checkTrainable } from './training-set.js';

export interface NamedCorpus {
  /** Its folder in the cache. */
  readonly name: string;
  /** What events call its extraction. */
  readonly stage: string;
  readonly corpus: Corpus;
  /** From `utteranceKeys`, if the caller has them. */
  readonly keys?: readonly string[];
}

export interface AuditedFeatures {
  readonly recipes: readonly BranchRecipe[];
  /** For each corpus. The caller closes them. */
  readonly features: readonly BranchStores[];
  readonly audits: readonly CorpusAudit[];
}

type Options = CapacityOptions &
  Partial<Pick<RecipeChoices, 'model' | 'scoring' | 'augment'>> & { readonly seed: number };

const SAMPLE = { utterances: 24, seconds: 600 };

export function checkIsAudio({ timeAxis, source }: Corpus): void {
  if (!timeAxis) return;
  throw new SonorantError('unsupported', {
    where: source,
    problem: 'It lists precomputed features, and a recogniser needs audio.',
    remedy:
      'Give the recordings, or train on these features step by step: features, train, stats, embed, score.',
  });
}

/** What an audit would probably find. */
async function forecast(corpus: Corpus, work: WorkOptions): Promise<{ sampleRate: number; seconds: number }> {
  const guesses = Float64Array.from({ length: corpus.table.length }, (_, row) => guessSeconds(corpus, row));
  const rows = sampleRows(guesses, SAMPLE);
  const audit = await auditCorpus(selectUtterances(corpus, rows), { ...workOf(work), onEvent: undefined });
  const share = sum(rows.map((row) => guesses[row])) / sum(guesses);
  return { sampleRate: chooseSampleRate(audit), seconds: audit.seconds / (share || 1) };
}

/** Only the first corpus gets copies. The stores are also added to `opened`. */
function extractAll(
  corpora: readonly NamedCorpus[],
  recipes: readonly BranchRecipe[],
  opened: BranchStores[],
  options: Options,
): Promise<BranchStores[]> {
  const { cache, seed } = options;
  const copies = copiesOf(recipes);
  const augment = copies > 0 ? { copies, settings: COPIES.slice(0, copies), seed } : undefined;
  async function extract(
    { name, stage, corpus, keys }: NamedCorpus,
    work: WorkOptions,
    i: number,
  ): Promise<BranchStores> {
    const settings = { ...work, stage, keys, withFacts: true, augment: i === 0 ? augment : undefined };
    const stores = await extractBranches(corpus, recipes, files().path.join(cache, name), settings);
    opened.push(stores);
    return stores;
  }
  return runTogether(corpora, extract, options);
}

/** The first corpus is the one to train on, and settles the recipes. */
export async function auditedFeatures(
  corpora: readonly NamedCorpus[],
  options: Options,
): Promise<AuditedFeatures> {
  const { model = 'fusion', scoring = 'linear', augment = true, cache } = options;
  for (const { corpus } of corpora) checkIsAudio(corpus);
  const [{ corpus: train }] = corpora;
  const speakers = rowsByCategory(speakersOf(train));
  checkTrainable(speakers, train.source);
  const likely = await forecast(train, options);
  // An earlier run knows better, and its features must not be replaced on a wrong guess.
  const earlierRate = cachedRecord<number>(cache, 'sample rate');
  for (let sampleRate = earlierRate.load() ?? likely.sampleRate; ;) {
    const recipes = branchRecipes({ model, scoring, augment, sampleRate, speakers: speakers.length });
    checkRecogniserCapacity({ seconds: likely.seconds, utterances: train.table.length }, recipes, options);
    // Warnings wait until the rate is sure, so that each is given once.
    const said: WorkEvent[] = [];
    const onEvent = (event: WorkEvent): void => void (event.type !== 'progress' && said.push(event));
    const opened: BranchStores[] = [];
    try {
      const features = await extractAll(corpora, recipes, opened, {
        ...options,
        onEvent: (event) => (event.type === 'progress' ? options.onEvent?.(event) : onEvent(event)),
      });
      const audits: CorpusAudit[] = [];
      for (const [i, { stores, items }] of features.entries())
        audits.push(
          await auditKnowing(corpora[i].corpus, storedFacts(stores[0], items[0]), {
            ...workOf(options),
            onEvent,
          }),
        );
      const guessed = sampleRate;
      sampleRate = chooseSampleRate(audits[0]);
      if (sampleRate === guessed) {
        for (const event of said) options.onEvent?.(event);
        return { recipes, features, audits };
      }
      earlierRate.save(sampleRate);
    } catch (error) {
      closeBranches(opened);
      throw error;
    }
    closeBranches(opened);
  }
}
