// Spectra, cepstra and deltas. Frames are transposed so that each has a lane of its own: the arithmetic then
// reads like scalar code, and a frame's result does not depend on its neighbours.
#include "fourier.h"

#define SPECTRUM_KERNELS(X) X(fourier_rows) X(filter_spectra) X(filter_rows) X(delta_rows)

// Row r goes to lane r. Spare lanes repeat the last row, and the last tile overlaps the one before.
static void rows_to_lanes(const float *from, ptrdiff_t rows, ptrdiff_t cols, ptrdiff_t stride, vfloat *to) {
  for (ptrdiff_t c = 0; c < cols && cols < LANES; c++) {
    for (int r = 0; r < LANES; r++) to[c][r] = from[smaller(r, rows - 1) * stride + c];
  }
  for (ptrdiff_t next = 0; next < cols && cols >= LANES; next += LANES) {
    const ptrdiff_t c = smaller(next, cols - LANES);
    vfloat tile[LANES];
    UNROLL for (int r = 0; r < LANES; r++) tile[r] = load(from + smaller(r, rows - 1) * stride + c);
    transpose_lanes(tile);
    UNROLL for (int i = 0; i < LANES; i++) to[c + i] = tile[i];
  }
}

static void lanes_to_rows(const vfloat *from, ptrdiff_t rows, ptrdiff_t cols, float *to) {
  for (ptrdiff_t c = 0; c < cols && cols < LANES; c++) {
    for (int r = 0; r < smaller(rows, LANES); r++) to[r * cols + c] = from[c][r];
  }
  for (ptrdiff_t next = 0; next < cols && cols >= LANES; next += LANES) {
    const ptrdiff_t c = smaller(next, cols - LANES);
    vfloat tile[LANES];
    UNROLL for (int i = 0; i < LANES; i++) tile[i] = from[c + i];
    transpose_lanes(tile);
    UNROLL for (int r = 0; r < LANES; r++) if (r < rows) store(to + r * cols + c, tile[r]);
  }
}

// Filter i weighs ranges[2i + 1] inputs, from input ranges[2i]. The filters' weights lie end to end.
typedef struct {
  ptrdiff_t count;
  const int32_t *ranges;
  const float *weights;
} Filters;

static Filters take_filters(Call *call, ptrdiff_t inputs) {
  const ptrdiff_t count = take_size(call);
  const int32_t *ranges = INPUT(int32_t, 2.0 * count);
  int64_t total = 0;
  for (const int32_t *range = ranges; range < ranges + 2 * count; range += 2) {
    require(call, range[0] >= 0 && range[1] >= 0 && range[1] <= inputs - range[0]);
    total += range[1];
  }
  return (Filters){count, ranges, INPUT(float, total)};
}

// Whether these filters weigh the same inputs, as those of a cosine transform do.
INLINE int share_inputs(const int32_t *ranges, int count) {
  for (int i = 2; i < 2 * count; i++) if (ranges[i] != ranges[i - 2]) return 0;
  return 1;
}

// Several sums at once need not wait for each other.
INLINE void apply_together(const int count, const vfloat *input, ptrdiff_t length, const float *weights, vfloat *out) {
  vfloat sums[8] = {0};
  for (ptrdiff_t j = 0; j < length; j++) {
    UNROLL for (int i = 0; i < count; i++) sums[i] += input[j] * weights[i * length + j];
  }
  UNROLL for (int i = 0; i < count; i++) out[i] = sums[i];
}

static void apply_filters(Filters filters, const vfloat *in, vfloat *out) {
  const float *weights = filters.weights;
  for (ptrdiff_t i = 0; i < filters.count;) {
    const int32_t *range = filters.ranges + 2 * i;
    const int count = i + 8 <= filters.count && share_inputs(range, 8) ? 8 : 1;
    if (count > 1) apply_together(8, in + range[0], range[1], weights, out + i);
    else apply_together(1, in + range[0], range[1], weights, out + i);
    i += count, weights += count * range[1];
  }
}

// Removes the mean, pre-emphasises and windows, in Kaldi's order. Returns the energy before pre-emphasis.
// Meanwhile it fetches the `upcoming` samples, whose strided reads the processor would not foresee.
static vfloat shape_frame(vfloat *x, ptrdiff_t length, int remove_mean, float preemphasis, const float *window,
                          uintptr_t upcoming) {
  vfloat mean = {0}, energy = {0}, other_energy = {0}; // two sums take turns, so neither waits
  if (remove_mean) {
    for (ptrdiff_t i = 1; i < length; i += 2) mean += x[i - 1] + x[i];
    if (length % 2) mean += x[length - 1];
    mean /= (float)length;
  }
  vfloat previous = x[0] - mean;
  for (ptrdiff_t i = 0; i < length; i++) {
    const vfloat sample = x[i] - mean;
    const vfloat sum = other_energy + sample * sample;
    other_energy = energy, energy = sum;
    __builtin_prefetch((const void *)(upcoming + i * VECTOR_BYTES / 2), 0, 2);
    x[i] = (sample - previous * preemphasis) * window[i];
    previous = sample;
  }
  return energy + other_energy;
}

INLINE vfloat squared_modulus(Complex a) { return a.re * a.re + a.im * a.im; }

// Bins 0 to size / 2 of the real frame in f->values. An even size is transformed as half as many complex
// values, and untangled with turns[k] = exp(-2πik / size).
static void power_spectrum(const Fourier *f, ptrdiff_t size, const float *turns, vfloat *power) {
  Complex *z = f->values;
  const int32_t *place = f->place;
  if (size % 2) {
    for (ptrdiff_t i = size; i--;) z[i] = (Complex){((vfloat *)z)[i], {0}};
    run_fourier(f);
    for (ptrdiff_t k = 0; k <= size / 2; k++) power[k] = squared_modulus(z[place[k]]);
    return;
  }
  run_fourier(f);
  for (ptrdiff_t k = 0, half = size / 2; k <= half / 2; k++) {
    const Complex a = z[place[k]], b = conjugate(z[place[k ? half - k : 0]]);
    const Complex even = plus(a, b), odd = times(over_i(minus(a, b)), turns + 2 * k);
    power[k] = squared_modulus(plus(even, odd)) * 0.25f;
    power[half - k] = squared_modulus(minus(even, odd)) * 0.25f;
  }
}

// Samples to filter outputs and frame energies. With a gain, outputs are gain ln max(output, floor).
// Returns the largest output.
static double filter_spectra(Call *call) {
  const Fourier f = take_fourier(call);
  const ptrdiff_t size = take_size(call), bins = size / 2 + 1;
  const float *turns = INPUT(float, 2.0 * (size / 4 + 1));
  const ptrdiff_t length = take_size(call);
  require(call, f.size == (size % 2 ? size : size / 2) && length > 0 && length <= size);
  const float *window = INPUT(float, length);
  const int remove_mean = take_size(call);
  const float preemphasis = take_number(call);
  const int magnitude = take_size(call);
  const Filters filters = take_filters(call, bins);
  const float floor = take_number(call);
  const float gain = take_number(call);
  const ptrdiff_t hop = take_size(call);
  const ptrdiff_t frames = take_size(call);
  const float *samples = INPUT(float, span(frames, length, hop));
  float *out = OUTPUT(float, (double)frames * filters.count);
  float *energies = OUTPUT(float, frames);
  vfloat *x = (vfloat *)f.values, *power = SCRATCH(vfloat, bins), *bands = SCRATCH(vfloat, filters.count);

  vfloat peak = splat(-__builtin_inff());
  for (ptrdiff_t t = 0; t < frames; t += LANES) {
    rows_to_lanes(samples + t * hop, frames - t, length, hop, x);
    const uintptr_t upcoming = (uintptr_t)(samples + t * hop) + sizeof(float) * ((LANES - 1) * hop + length);
    const vfloat energy = shape_frame(x, length, remove_mean, preemphasis, window, upcoming);
    for (ptrdiff_t i = length; i < size; i++) x[i] = (vfloat){0};
    power_spectrum(&f, size, turns, power);
    for (ptrdiff_t k = 0; magnitude && k < bins; k++) {
      for (int lane = 0; lane < LANES; lane++) power[k][lane] = __builtin_sqrtf(power[k][lane]);
    }
    apply_filters(filters, power, bands);
    for (ptrdiff_t i = 0; i < filters.count; i++) {
      if (gain) bands[i] = logarithm(maximum(bands[i], splat(floor))) * gain;
      peak = maximum(peak, bands[i]);
    }
    lanes_to_rows(bands, frames - t, filters.count, out + t * filters.count);
    lanes_to_rows(&energy, frames - t, 1, energies + t);
  }
  for (int lane = 1; lane < LANES; lane++) peak = maximum(peak, splat(peak[lane]));
  return peak[0];
}

// Filters max(value, floor) + shift along each row. The discrete cosine transform is one such set of filters.
static double filter_rows(Call *call) {
  const ptrdiff_t rows = take_size(call);
  const ptrdiff_t cols = take_size(call);
  const float *in = INPUT(float, (double)rows * cols);
  const float floor = take_number(call);
  const float shift = take_number(call);
  const Filters filters = take_filters(call, cols);
  float *out = OUTPUT(float, (double)rows * filters.count);
  vfloat *x = SCRATCH(vfloat, cols), *y = SCRATCH(vfloat, filters.count);
  for (ptrdiff_t r = 0; r < rows; r += LANES) {
    rows_to_lanes(in + r * cols, rows - r, cols, cols, x);
    for (ptrdiff_t c = 0; c < cols; c++) x[c] = maximum(x[c], splat(floor)) + shift;
    apply_filters(filters, x, y);
    lanes_to_rows(y, rows - r, filters.count, out + r * filters.count);
  }
  return 0;
}

// Output row r is, for each of `orders` sets of taps, the weighted sum of input rows r to r + width - 1.
static double delta_rows(Call *call) {
  const ptrdiff_t rows = take_size(call);
  const ptrdiff_t cols = take_size(call);
  const ptrdiff_t orders = take_size(call);
  const ptrdiff_t width = take_size(call);
  const float *taps = INPUT(float, (double)orders * width);
  const float *in = INPUT(float, ((double)rows + width - 1) * cols);
  float *restrict out = OUTPUT(float, (double)rows * orders * cols);
  for (ptrdiff_t r = 0; r < rows; r++, in += cols) {
    for (const float *tap = taps; tap < taps + orders * width; tap += width, out += cols) {
      for (ptrdiff_t c = 0; cols < LANES && c < cols; c++) {
        out[c] = 0;
        for (ptrdiff_t j = 0; j < width; j++) if (tap[j]) out[c] += tap[j] * in[j * cols + c];
      }
      for (ptrdiff_t next = 0; cols >= LANES && next < cols; next += LANES) {
        const ptrdiff_t c = smaller(next, cols - LANES);
        vfloat sum = {0};
        for (ptrdiff_t j = 0; j < width; j++) if (tap[j]) sum += tap[j] * load(in + j * cols + c);
        store(out + c, sum);
      }
    }
  }
  return 0;
}

// Transforms each row of complex pairs, in place.
static double fourier_rows(Call *call) {
  const Fourier f = take_fourier(call);
  const ptrdiff_t rows = take_size(call), cols = 2 * f.size;
  float *data = INOUT(float, (double)rows * cols);
  for (ptrdiff_t r = 0; r < rows; r += LANES) {
    rows_to_lanes(data + r * cols, rows - r, cols, cols, (vfloat *)f.values);
    run_fourier(&f);
    for (ptrdiff_t k = 0; k < f.size; k++) f.spare[k] = f.values[f.place[k]];
    lanes_to_rows((vfloat *)f.spare, rows - r, cols, data + r * cols);
  }
  return 0;
}
