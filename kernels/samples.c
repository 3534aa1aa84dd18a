// Single passes over float32 samples, in float64 arithmetic.
#define PARTIAL_SUMS 16 // the same in every variant, and so is the order of the additions

// 1 if no sample is NaN or infinite, which is to say that none has an exponent of all ones.
static double all_finite_samples(Call *call) {
  const ptrdiff_t count = take_size(call);
  const float *samples = INPUT(float, count);
  uint32_t carries = 0;
  for (ptrdiff_t i = 0; i < count; i++) {
    uint32_t bits;
    __builtin_memcpy(&bits, samples + i, 4);
    carries |= (bits & 0x7f800000) + 0x00800000;
  }
  return !(carries >> 31);
}

// The same for float64.
static double all_finite_values(Call *call) {
  const ptrdiff_t count = take_size(call);
  const double *values = INPUT(double, count);
  uint64_t carries = 0;
  for (ptrdiff_t i = 0; i < count; i++) {
    uint64_t bits;
    __builtin_memcpy(&bits, values + i, 8);
    carries |= (bits & 0x7ff0000000000000) + 0x0010000000000000;
  }
  return !(carries >> 63);
}

INLINE double sum_of(const float *samples, ptrdiff_t count, const int squared) {
  double sums[PARTIAL_SUMS] = {0}, total = 0;
  ptrdiff_t i = 0;
  for (; i + PARTIAL_SUMS <= count; i += PARTIAL_SUMS) {
    UNROLL for (int k = 0; k < PARTIAL_SUMS; k++) sums[k] += (double)samples[i + k] * (squared ? samples[i + k] : 1);
  }
  for (; i < count; i++) total += (double)samples[i] * (squared ? samples[i] : 1);
  for (int k = 0; k < PARTIAL_SUMS; k++) total += sums[k];
  return total;
}

// The sum of the samples, or of their squares.
static double sum_samples(Call *call) {
  const ptrdiff_t count = take_size(call);
  const ptrdiff_t squared = take_size(call);
  const float *samples = INPUT(float, count);
  return squared ? sum_of(samples, count, 1) : sum_of(samples, count, 0);
}

// target = gain * target, plus `added` if there is one.
static double scale_samples(Call *call) {
  const ptrdiff_t count = take_size(call);
  const double gain = take_number(call);
  const ptrdiff_t adds = take_size(call);
  const float *added = INPUT(float, adds ? count : 0);
  float *target = INOUT(float, count);
  if (adds)
    for (ptrdiff_t i = 0; i < count; i++) target[i] = added[i] + gain * target[i];
  else
    for (ptrdiff_t i = 0; i < count; i++) target[i] = gain * target[i];
  return 0;
}

// The largest magnitude. The bits of finite magnitudes are in the same order as their values.
static double peak_of_samples(Call *call) {
  const ptrdiff_t count = take_size(call);
  const float *samples = INPUT(float, count);
  int32_t most = 0, bits;
  for (ptrdiff_t i = 0; i < count; i++) {
    __builtin_memcpy(&bits, samples + i, 4);
    bits &= 0x7fffffff;
    most = bits > most ? bits : most;
  }
  float peak;
  __builtin_memcpy(&peak, &most, 4);
  return peak;
}

// Adds each row in turn to `sums`, and perhaps its squares to `squares`.
static double add_columns(Call *call) {
  const ptrdiff_t rows = take_size(call);
  const ptrdiff_t cols = take_size(call);
  const ptrdiff_t stride = take_size(call);
  const ptrdiff_t squared = take_size(call);
  const float *in = INPUT(float, span(rows, cols, stride));
  double *sums = INOUT(double, cols);
  double *squares = INOUT(double, squared ? cols : 0);
  for (ptrdiff_t r = 0; cols && r < rows; r++) {
    const float *row = in + r * stride;
    for (ptrdiff_t c = 0; c < cols; c++) sums[c] += row[c];
    for (ptrdiff_t c = 0; squared && c < cols; c++) squares[c] += (double)row[c] * row[c];
  }
  return 0;
}

// The sum of the four bytes of a hashed counter, less its mean, times `scale`. The counter comes in two halves.
static double white_noise(Call *call) {
  const ptrdiff_t count = take_size(call);
  const uint32_t high = take_size(call);
  uint32_t counter = (high << 16) + (uint32_t)take_size(call);
  const double scale = take_number(call);
  float *noise = OUTPUT(float, count);
  for (ptrdiff_t i = 0; i < count; i++) {
    counter += 0x9e3779b9;
    uint32_t word = (counter ^ counter >> 16) * 0x21f0aaad;
    word = (word ^ word >> 15) * 0x735a2d97;
    word ^= word >> 15;
    const uint32_t pairs = (word & 0x00ff00ff) + (word >> 8 & 0x00ff00ff);
    noise[i] = ((int32_t)((pairs & 0xffff) + (pairs >> 16)) - 510) * scale;
  }
  return 0;
}

// The value `fraction` of the way up those that exceed `floor`, which is not negative; or 0 if none does.
// It is found bit by bit, in a time that no order of the values can lengthen.
static double quantile_above(Call *call) {
  const ptrdiff_t count = take_size(call);
  const double floor = take_number(call);
  const double fraction = take_number(call);
  require(call, floor >= 0 && fraction >= 0 && fraction <= 1);
  const float *values = INPUT(float, count);
  int32_t *bits = SCRATCH(int32_t, count), kept = 0, found = 0;
  for (ptrdiff_t i = 0; i < count; i++) {
    __builtin_memcpy(bits + kept, values + i, 4);
    kept += values[i] > floor;
  }
  for (int32_t rank = fraction * (kept - 1), bit = 1 << 30; kept && bit; bit >>= 1) {
    int32_t below = 0;
    for (int32_t i = 0; i < kept; i++) below += bits[i] < (found | bit);
    if (below <= rank) found |= bit;
  }
  float value;
  __builtin_memcpy(&value, &found, 4);
  return value;
}

#define SAMPLES_KERNELS(X)                                                                       \
  X(all_finite_samples) X(all_finite_values) X(sum_samples) X(scale_samples) X(peak_of_samples) \
  X(add_columns) X(white_noise) X(quantile_above)
