import { SonorantError } from '../../core/errors.js';
import type { Table } from '../../core/text/table.js';
import { listSome } from '../../core/text/text.js';
import { cellAt } from '../../corpus/corpus.js';
import { stemOf, withoutExtension } from '../../corpus/listing/path-pattern.js';
import { locate } from '../items/time-axis.js';
import type { TokenSpan } from './token-file.js';

/** A stretch of one item, in seconds from its start. */
export interface LocatedSpan {
  readonly row: number;
  readonly start: number;
  readonly end: number;
}

/** The items that were cut from one recording, by their start in it. */
interface RecordingItems {
  readonly rows: number[];
  readonly starts: Float64Array;
}

/**
 * Finds the item that a span's file name means: the one of that id, or else the part of that recording or
 * file in which the span's middle lies. Undefined if there is none.
 */
export function spanLocator(table: Table, source: string): (span: TokenSpan) => LocatedSpan | undefined {
  const startOf = (row: number): number => Number(cellAt(table, 'start', row));
  const rowOfId = new Map<string, number>();
  const rowsOfName = new Map<string, number[]>();
  for (let row = 0; row < table.length; row++) {
    const [id, recording, path] = ['id', 'recording', 'path'].map((name) => cellAt(table, name, row));
    // An augmented copy goes by its own id alone, since its times may differ from the recording's.
    if (![id, ''].includes(cellAt(table, 'original', row)) && cellAt(table, 'copy', row) !== '') {
      rowOfId.set(id, row);
      continue;
    }
    const names = new Set([
      recording,
      ...[path || id].flatMap((name) => [name, withoutExtension(name), stemOf(name)]),
    ]);
    if (!names.has(id) || startOf(row) === 0) rowOfId.set(id, row);
    for (const name of names) {
      if (!rowsOfName.get(name)?.push(row)) rowsOfName.set(name, [row]);
    }
  }

  const recordings = new Map<number[], RecordingItems>();
  function recordingOf(rows: number[], { file, line }: TokenSpan): RecordingItems {
    const distinct = [
      ...new Set(
        rows.map(
          (row) => cellAt(table, 'path', row) || cellAt(table, 'recording', row) || cellAt(table, 'id', row),
        ),
      ),
    ];
    if (distinct.length > 1) {
      throw new SonorantError('bad-file', {
        where: `${source}, line ${line}`,
        problem: `"${file}" could be any of ${listSome(distinct, 3)}.`,
        remedy: "Give the item's whole id.",
      });
    }
    rows.sort((a, b) => startOf(a) - startOf(b));
    const recording = { rows, starts: Float64Array.from([...rows.map(startOf), Infinity]) };
    recordings.set(rows, recording);
    return recording;
  }

  return (span) => {
    const own = rowOfId.get(span.file);
    const named = rowsOfName.get(span.file) ?? rowsOfName.get(withoutExtension(span.file));
    const isPart = named && named.length > 1 && own !== undefined && cellAt(table, 'end', own) !== '';
    if (own !== undefined && !isPart) return { row: own, start: span.start, end: span.end };
    if (!named) return undefined;
    const { rows, starts } = recordings.get(named) ?? recordingOf(named, span);
    const part = locate(starts, (span.start + span.end) / 2);
    return { row: rows[part], start: span.start - starts[part], end: span.end - starts[part] };
  };
}
