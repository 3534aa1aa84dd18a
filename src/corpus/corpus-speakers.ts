import { SonorantError } from '../core/errors.js';
import { categoriesOf, findColumn, type Categories } from '../core/text/table.js';
import { whereIs, type Corpus } from './corpus.js';

/** Who speaks each row of a corpus. Every row must say. */
export function speakersOf(corpus: Corpus): Categories {
  const column = findColumn(corpus.table, 'speaker');
  const speakers = column && categoriesOf(column);
  if (speakers && speakers.names[0] !== '') return speakers;
  throw new SonorantError('bad-data', {
    where: speakers ? whereIs(corpus, speakers.codes.indexOf(0)) : corpus.source,
    problem: speakers ? 'It has no speaker.' : 'It does not say who is speaking.',
    remedy:
      corpus.kind === 'folder' || corpus.kind === 'audio'
        ? 'Put each speaker\'s recordings in a subfolder, or name them by `pattern`, such as "{speaker}_*".'
        : 'Fill a column named speaker.',
  });
}
