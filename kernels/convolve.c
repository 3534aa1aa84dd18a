// Cyclic convolution of a power-of-two size. Signals are complex: all real parts, then all imaginary parts.
// Spectra stay in bit-reversed order, since they are only multiplied. `roots` holds a (cosine, sine) pair
// for each block of a pass, also in bit-reversed order.
#define BUTTERFLY(T, at)                                                                     \
  {                                                                                          \
    T *ar = (T *)(data + (at)), *br = (T *)(data + (at) + half);                             \
    T *ai = (T *)(data + size + (at)), *bi = (T *)(data + size + (at) + half);               \
    const T xr = *ar, xi = *ai, yr = *br, yi = *bi;                                          \
    const T tr = inverse ? xr - yr : yr * c - yi * s, ti = inverse ? xi - yi : yr * s + yi * c; \
    *ar = xr + (inverse ? yr : tr);                                                          \
    *ai = xi + (inverse ? yi : ti);                                                          \
    *br = inverse ? tr * c + ti * s : xr - tr;                                               \
    *bi = inverse ? ti * c - tr * s : xi - ti;                                               \
  }

typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));

INLINE void butterfly_pass(float *data, ptrdiff_t size, const float *roots, ptrdiff_t half, const int inverse) {
  for (ptrdiff_t first = 0; first < size; first += 2 * half, roots += 2) {
    const float c = roots[0], s = roots[1];
    if (half >= LANES) {
      for (ptrdiff_t i = first; i < first + half; i += LANES) BUTTERFLY(vfloat, i)
    } else if (half >= 4) {
      for (ptrdiff_t i = first; i < first + half; i += 4) BUTTERFLY(quad, i)
    } else {
      for (ptrdiff_t i = first; i < first + half; i++) BUTTERFLY(float, i)
    }
  }
}

// The inverse is unscaled: there and back multiplies by `size`.
INLINE void scrambled_transform(float *data, ptrdiff_t size, const float *roots, const int inverse) {
  for (ptrdiff_t step = 1; step < size; step *= 2) {
    const ptrdiff_t half = inverse ? step : size / 2 / step;
    if (half == 1) butterfly_pass(data, size, roots, 1, inverse);
    else if (half == 2) butterfly_pass(data, size, roots, 2, inverse);
    else butterfly_pass(data, size, roots, half, inverse);
  }
}

static double scrambled_spectrum(Call *call) {
  const ptrdiff_t size = take_size(call);
  require(call, size >= LANES && !(size & (size - 1)));
  const float *roots = INPUT(float, size);
  scrambled_transform(INOUT(float, 2.0 * size), size, roots, 0);
  return 0;
}

static double cyclic_convolve(Call *call) {
  const ptrdiff_t size = take_size(call);
  require(call, size >= LANES && !(size & (size - 1)));
  const float *roots = INPUT(float, size);
  const float *spectrum = INPUT(float, 2.0 * size);
  float *data = INOUT(float, 2.0 * size);
  scrambled_transform(data, size, roots, 0);
  for (ptrdiff_t i = 0; i < size; i += LANES) {
    const vfloat re = load(data + i), im = load(data + size + i), c = load(spectrum + i), s = load(spectrum + size + i);
    store(data + i, re * c - im * s);
    store(data + size + i, re * s + im * c);
  }
  scrambled_transform(data, size, roots, 1);
  return 0;
}

#undef BUTTERFLY
#define CONVOLVE_KERNELS(X) X(scrambled_spectrum) X(cyclic_convolve)
