// Saved word pairs hold paths and no frames. A note beside them says where `sonorant pairs` found its tokens.
import { SonorantError } from '../../core/errors.js';
import { writeAll } from '../../core/io/files.js';
import { encodeJson, isRecord, loadJson, type JsonFormat } from '../../core/io/json-file.js';
import { files } from '../../core/platform.js';
import type { WorkOptions } from '../../core/work/work.js';
import { readItemList } from '../../corpus/read-item-list.js';
import { isStore, readDescription } from '../../store/description.js';
import type { Items } from '../items/items.js';
import { storeItems } from '../items/store-items.js';
import { subsetItems } from '../items/subset-items.js';
import { WORD_PAIRS_KIND } from '../pairs/word-pairs.js';
import { readTokens } from '../tokens/read-tokens.js';

/** Which tokens of a store. */
export interface TokenChoice {
  readonly subset?: string;
  readonly tokens?: string;
  readonly tier?: string;
  readonly skipLabels?: string[];
  readonly frameRate?: number;
  readonly trimLastFrame?: boolean;
  readonly skipMissing?: boolean;
  readonly encoding?: string;
  readonly array?: string;
}

export interface TokenSource extends TokenChoice {
  readonly store: string;
}

const NOTE = 'tokens.json';
const FORMAT: JsonFormat = { name: 'sonorant-token-source', version: 1 };
const REMEDY = 'Run `alignWordPairs` again, or name the features as the source and the pairs as `wordPairs`.';

export function tokenSource(store: string, choice: TokenChoice): TokenSource {
  const { subset, tokens, tier, skipLabels, frameRate, trimLastFrame, skipMissing, encoding, array } = choice;
  return { store, subset, tokens, tier, skipLabels, frameRate, trimLastFrame, skipMissing, encoding, array };
}

export async function openTokens(source: TokenSource, work: WorkOptions): Promise<Items> {
  const { store, subset, tokens, array, ...cutting } = source;
  const { tier, skipLabels, frameRate, trimLastFrame, skipMissing, encoding } = cutting;
  let items = storeItems(store, array === undefined ? {} : { arrays: [array] });
  if (subset !== undefined)
    items = subsetItems(items, await readItemList(subset, { encoding, ...work }), { skipMissing, ...work });
  if (tokens !== undefined) return readTokens(items, tokens, { ...cutting, ...work });
  if ((tier ?? skipLabels ?? frameRate ?? trimLastFrame) === undefined) return items;
  throw new SonorantError('bad-option', {
    problem: '`tier`, `skipLabels`, `frameRate` and `trimLastFrame` say how to cut tokens.',
    remedy: 'Add `tokens`, or leave them out.',
  });
}

export const holdsWordPairs = (path: string): boolean =>
  isStore(path) && readDescription(path).provenance.kind === WORD_PAIRS_KIND;

function withPaths(source: TokenSource, change: (path: string) => string): TokenSource {
  const { store, subset, tokens } = source;
  return {
    ...source,
    store: change(store),
    subset: subset && change(subset),
    tokens: tokens && change(tokens),
  };
}

/** Its paths are relative to the pairs, so that they can all move together. */
export function saveTokenSource(pairs: string, source: TokenSource): void {
  const { path } = files();
  const fromPairs = (given: string): string =>
    path.relative(files().realPath(pairs), files().realPath(given)).replaceAll(path.sep, '/');
  const parts = [encodeJson(FORMAT, withPaths(source, fromPairs))];
  writeAll(files().create(path.join(pairs, NOTE)), parts);
}

function loadTokenSource(pairs: string): TokenSource {
  const { path } = files();
  const note = path.join(pairs, NOTE);
  const saved = files().stat(note) && loadJson(note, FORMAT, REMEDY);
  if (!isRecord(saved) || typeof saved.store !== 'string') {
    const problem = 'These word pairs do not say where their features are.';
    throw new SonorantError('bad-option', { where: pairs, problem, remedy: REMEDY });
  }
  return withPaths(tokenSource(saved.store, saved), (given) => {
    const found = path.resolve(files().realPath(pairs), given);
    if (files().stat(found)) return found;
    const problem = `These word pairs were made from ${found}, which is not there.`;
    throw new SonorantError('missing-file', { where: pairs, problem, remedy: REMEDY });
  });
}

/** The tokens of the pairs at `pairs`. `source` is their features, or the pairs themselves. */
export function tokensFor(pairs: string, source: string, choice: TokenChoice): TokenSource {
  const given = tokenSource(source, choice);
  if (source !== pairs) return given;
  const changes = Object.entries(given).filter(([name, value]) => name !== 'store' && value !== undefined);
  return { ...loadTokenSource(pairs), ...Object.fromEntries(changes) };
}
