// Complex Fourier transforms of LANES signals at once, one in each lane. src/features/spectra/fourier.ts makes the tables.
#pragma once
#include "call.h"
#include "simd.h"

typedef struct {
  vfloat re, im;
} Complex;

typedef struct {
  ptrdiff_t size, points;                // points exceeds size for Bluestein's algorithm
  const float *roots, *chirp, *response; // complex pairs; roots[k] is exp(-2πik / points)
  int32_t *place;                        // bin k ends up at values[place[k]]
  Complex *values, *spare;
} Fourier;

INLINE Complex plus(Complex a, Complex b) { return (Complex){a.re + b.re, a.im + b.im}; }
INLINE Complex minus(Complex a, Complex b) { return (Complex){a.re - b.re, a.im - b.im}; }
INLINE Complex scaled(Complex a, float by) { return (Complex){a.re * by, a.im * by}; }
INLINE Complex conjugate(Complex a) { return (Complex){a.re, -a.im}; }
INLINE Complex over_i(Complex a) { return (Complex){a.im, -a.re}; }
INLINE Complex times(Complex a, const float *b) {
  return (Complex){a.re * b[0] - a.im * b[1], a.re * b[1] + a.im * b[0]};
}

INLINE int radix_of(ptrdiff_t length) { return length % 4 == 0 ? 4 : length % 2 == 0 ? 2 : length % 3 == 0 ? 3 : 5; }

static Fourier take_fourier(Call *call) {
  Fourier f;
  f.size = take_size(call);
  f.points = take_size(call);
  require(call, f.size > 0 && f.size <= f.points);
  f.roots = INPUT(float, 2.0 * f.points);
  f.chirp = INPUT(float, f.points > f.size ? 2.0 * f.size + 2.0 * f.points : 0);
  f.response = f.points > f.size ? f.chirp + 2 * f.size : 0;
  f.values = SCRATCH(Complex, 2.0 * f.points);
  f.spare = f.values + f.points;
  f.place = SCRATCH(int32_t, f.points);
  f.place[0] = 0;
  for (ptrdiff_t length = f.points, known = 1; length > 1;) {
    const int radix = radix_of(length);
    require(call, length % radix == 0);
    length /= radix;
    for (ptrdiff_t k = known; k < known * radix; k++) f.place[k] = f.place[k - known] + length;
    known *= radix;
  }
  return f;
}

// The transform of 2, 3, 4 or 5 values, in place.
INLINE void butterfly(Complex *v, int radix) {
  const Complex first = v[0], sum = plus(v[1], v[radix - 1]), turn = over_i(minus(v[1], v[radix - 1]));
  if (radix == 2) {
    v[0] = plus(first, v[1]), v[1] = minus(first, v[1]);
  } else if (radix == 3) {
    const Complex even = minus(first, scaled(sum, 0.5f)), odd = scaled(turn, 0.866025404f);
    v[0] = plus(first, sum), v[1] = plus(even, odd), v[2] = minus(even, odd);
  } else if (radix == 4) {
    const Complex both = plus(first, v[2]), apart = minus(first, v[2]);
    v[0] = plus(both, sum), v[1] = plus(apart, turn), v[2] = minus(both, sum), v[3] = minus(apart, turn);
  } else {
    const float cos72 = 0.309016994f, cos144 = -0.809016994f, sin72 = 0.951056516f, sin144 = 0.587785252f;
    const Complex sum2 = plus(v[2], v[3]), turn2 = over_i(minus(v[2], v[3]));
    const Complex even1 = plus(plus(first, scaled(sum, cos72)), scaled(sum2, cos144));
    const Complex even2 = plus(plus(first, scaled(sum, cos144)), scaled(sum2, cos72));
    const Complex odd1 = plus(scaled(turn, sin72), scaled(turn2, sin144));
    const Complex odd2 = minus(scaled(turn, sin144), scaled(turn2, sin72));
    v[0] = plus(plus(first, sum), sum2);
    v[1] = plus(even1, odd1), v[2] = plus(even2, odd2), v[3] = minus(even2, odd2), v[4] = minus(even1, odd1);
  }
}

// Turns each transform of `length` values into `radix` shorter ones.
INLINE void decimate(const Fourier *f, Complex *values, ptrdiff_t length, int radix) {
  const ptrdiff_t part = length / radix, step = 2 * f->points / length;
  const float *roots = f->roots;
  for (Complex *block = values, *end = values + f->points; block < end; block += length) {
    for (ptrdiff_t j = 0; j < part; j++) {
      Complex v[5];
      UNROLL for (int q = 0; q < radix; q++) v[q] = block[j + q * part];
      butterfly(v, radix);
      if (j) UNROLL for (int q = 1; q < radix; q++) v[q] = times(v[q], roots + j * q * step);
      UNROLL for (int q = 0; q < radix; q++) block[j + q * part] = v[q];
    }
  }
}

// Decimation in frequency. Working in place keeps 16 frames of 512 samples in the first-level cache.
static void cooley_tukey(const Fourier *f, Complex *values) {
  for (ptrdiff_t length = f->points; length > 1; length /= radix_of(length)) {
    if (radix_of(length) == 4) decimate(f, values, length, 4);
    else if (radix_of(length) == 2) decimate(f, values, length, 2);
    else if (radix_of(length) == 3) decimate(f, values, length, 3);
    else decimate(f, values, length, 5);
  }
}

// Transforms the first `size` values. With a prime factor above 5, that is a convolution with a chirp.
static void run_fourier(const Fourier *f) {
  Complex *values = f->values, *spare = f->spare;
  const int32_t *place = f->place;
  if (f->points == f->size) {
    cooley_tukey(f, values);
    return;
  }
  for (ptrdiff_t i = 0; i < f->points; i++) values[i] = i < f->size ? times(values[i], f->chirp + 2 * i) : (Complex){0};
  cooley_tukey(f, values);
  for (ptrdiff_t k = 0; k < f->points; k++) spare[k] = conjugate(times(values[place[k]], f->response + 2 * k));
  cooley_tukey(f, spare);
  for (ptrdiff_t k = 0; k < f->size; k++) values[place[k]] = times(conjugate(spare[place[k]]), f->chirp + 2 * k);
}
