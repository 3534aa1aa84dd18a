// Whether stores hold the same kind of values, so that they may be joined.
import { SonorantError } from '../core/errors.js';
import { categoriesOf, findColumn } from '../core/text/table.js';
import type { Store } from '../store/store.js';
import { RATE_COLUMN } from './store-timing.js';

type Facts = Readonly<Record<string, unknown>>;

/** These say which items a store has, and not how their values were made. */
const ABOUT_ITEMS = ['skipped', 'augment', 'suppliedMasks', 'joined', 'speedColumn'];
/** Such stores do not say how their values were made. */
const FROM_ELSEWHERE = ['import', 'precomputed'];

const isFacts = (value: unknown): value is Facts => typeof value === 'object' && value !== null;

function methodOf(provenance: Facts): Facts {
  if (Object.keys(provenance).length === 0 || FROM_ELSEWHERE.includes(provenance.kind as string))
    return { kind: 'import' };
  const kept = Object.entries(provenance).filter(([name]) => !ABOUT_ITEMS.includes(name));
  return Object.fromEntries(
    kept.map(([name, value]) => [name, name === 'source' && isFacts(value) ? methodOf(value) : value]),
  );
}

/** The first place at which two plain values differ, with what each has there. */
function difference(first: unknown, second: unknown, name: string): [string, unknown, unknown] | undefined {
  if (!isFacts(first) || !isFacts(second)) return first === second ? undefined : [name, first, second];
  for (const key of Object.keys({ ...first, ...second })) {
    const found = difference(first[key], second[key], name ? `${name}.${key}` : key);
    if (found) return found;
  }
  return undefined;
}

function factsOf({ provenance, arrays, table }: Store): Facts {
  const rates = findColumn(table, RATE_COLUMN);
  const method = methodOf(provenance);
  const followsAudio = isFacts(method.settings) && method.settings.sampleRate === null;
  return {
    ...method,
    // With no rate in the settings, the bands follow each recording's own.
    'sample rate': followsAudio && rates ? categoriesOf(rates).names.join(', ') : undefined,
    arrays: arrays
      .map(({ name, dtype, rowShape }) => `${name} (${rowShape.join(' × ')}, ${dtype})`)
      .sort()
      .join(', '),
  };
}

/** What made all of these stores. Refuses them unless their settings, models and arrays are the same. */
export function commonProvenance([first, ...others]: readonly Store[]): Facts {
  if (first.provenance.kind === 'word-pairs') {
    const remedy = 'Join the stores of their tokens, and pair those.';
    throw new SonorantError('bad-option', {
      where: first.path,
      problem: 'Word pairs cannot be joined.',
      remedy,
    });
  }
  for (const other of others) {
    const found = difference(factsOf(first), factsOf(other), '');
    if (!found) continue;
    const [ours, theirs] = found.slice(1).map((value) => JSON.stringify(value) ?? 'none');
    throw new SonorantError('mismatch', {
      problem: `The stores differ in ${found[0]}: ${ours} in ${first.path}, and ${theirs} in ${other.path}.`,
      remedy: 'Make them with the same settings and models, or join the corpora and extract those.',
    });
  }
  return methodOf(first.provenance);
}
