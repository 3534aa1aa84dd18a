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

#define SAMPLES_KERNELS(X) X(all_finite_samples) X(sum_samples) X(scale_samples)
