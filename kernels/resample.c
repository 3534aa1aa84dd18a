// Polyphase FIR filtering as a matrix product. The filter repeats every `period` outputs, which take
// `advance` inputs. Neighbouring outputs lie across the lanes and successive periods down the rows, so each
// output is one running sum over its taps, wherever it falls in the call.
#define FIR_GROUP 32 // outputs that share a table; fir.ts lays the tables out to match
#define FIR_ROWS 6

INLINE void fir_tile(const float *input, ptrdiff_t advance, const float *table, ptrdiff_t taps, float *output,
                     ptrdiff_t period, ptrdiff_t columns, const int rows) {
  vfloat sums[FIR_ROWS][2] = {{{0}}};
  for (ptrdiff_t tap = 0; tap < taps; tap++) {
    const vfloat left = load(table + tap * FIR_GROUP), right = load(table + tap * FIR_GROUP + LANES);
    UNROLL for (int row = 0; row < rows; row++) {
      const vfloat sample = splat(input[row * advance + tap]);
      sums[row][0] += sample * left;
      sums[row][1] += sample * right;
    }
  }
  UNROLL for (int row = 0; row < rows; row++) {
    float spare[2 * LANES];
    float *to = columns < 2 * LANES ? spare : output + row * period;
    store(to, sums[row][0]);
    store(to + LANES, sums[row][1]);
    if (to == spare)
      for (ptrdiff_t i = 0; i < columns; i++) output[row * period + i] = spare[i];
  }
}

INLINE int is_zero_tap(const float *tap) {
  const vfloat left = load(tap), right = load(tap + LANES);
  return !lanes_above(maximum(maximum(left, -left), maximum(right, -right)), splat(0));
}

// output[r][32 g + j] = sum over t of input[r * advance + offsets[g] + t] * tables[g][t][j]
static double polyphase_fir(Call *call) {
  const ptrdiff_t periods = take_size(call);
  const ptrdiff_t period = take_size(call);
  const ptrdiff_t advance = take_size(call);
  const ptrdiff_t taps = take_size(call);
  const ptrdiff_t reach = take_size(call); // inputs that one period reads
  const ptrdiff_t groups = (period + FIR_GROUP - 1) / FIR_GROUP;
  const int32_t *offsets = INPUT(int32_t, groups);
  const float *tables = INPUT(float, (double)groups * taps * FIR_GROUP);
  const float *input = INPUT(float, span(periods, reach, advance));
  float *output = OUTPUT(float, (double)periods * period);

  for (ptrdiff_t first = 0; first < period; first += 2 * LANES) {
    const ptrdiff_t group = first / FIR_GROUP, offset = offsets[group], columns = period - first;
    require(call, offset >= 0 && offset <= reach - taps);
    const float *table = tables + group * taps * FIR_GROUP + first % FIR_GROUP;
    // A tile narrower than its group needs fewer of the group's taps.
    const float *from = input + offset;
    ptrdiff_t used = taps, row = 0;
    for (; used && is_zero_tap(table); used--) table += FIR_GROUP, from++;
    while (used && is_zero_tap(table + (used - 1) * FIR_GROUP)) used--;
    for (; row + FIR_ROWS <= periods; row += FIR_ROWS)
      fir_tile(from + row * advance, advance, table, used, output + first + row * period, period, columns, FIR_ROWS);
    for (; row < periods; row++)
      fir_tile(from + row * advance, advance, table, used, output + first + row * period, period, columns, 1);
  }
  return 0;
}

#define RESAMPLE_KERNELS(X) X(polyphase_fir)
