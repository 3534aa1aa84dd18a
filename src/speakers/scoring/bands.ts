// A trial is scored in the telephone band if either of its sides has no more than that.

/** Something about several speakers or recordings, in each band. */
export interface Banded<Value> {
  /** Each in the widest band that it has. */
  readonly own: Value;
  /** Each in the telephone band, where that form is at hand. */
  readonly narrow?: Value;
  /** 1 for each whose own band is the telephone's. Absent for statistics, which have one band. */
  readonly isNarrow?: Uint8Array;
}

export type Band = 'own' | 'narrow';

export function mapBands<Value, Mapped>(
  { own, narrow, isNarrow }: Banded<Value>,
  map: (value: Value) => Mapped,
): Banded<Mapped> {
  return { own: map(own), narrow: narrow && map(narrow), isNarrow };
}

export const inBand = <Value>(banded: Banded<Value>, band: Band): Value => banded[band] ?? banded.own;

export function bandOfTrial(
  speakers: Banded<unknown>,
  speaker: number,
  tests: Banded<unknown>,
  test: number,
): Band {
  return speakers.isNarrow?.[speaker] || tests.isNarrow?.[test] ? 'narrow' : 'own';
}

export function joinBands<Value>(
  parts: readonly Banded<Value>[],
  join: (values: Value[]) => Value,
): Banded<Value> {
  if (parts.length === 1) return parts[0];
  return {
    own: join(parts.map(({ own }) => own)),
    narrow: parts.some(({ narrow }) => narrow)
      ? join(parts.map((part) => inBand(part, 'narrow')))
      : undefined,
    isNarrow: parts[0].isNarrow && Uint8Array.from(parts.flatMap(({ isNarrow = [] }) => [...isNarrow])),
  };
}

/** A value for each band, made when it is first asked for. */
export function perBand<Value>(make: (band: Band) => Value): (band: Band) => Value {
  const made: Partial<Record<Band, Value>> = {};
  return (band) => (made[band] ??= make(band));
}
