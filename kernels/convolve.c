// Cyclic convolution of a power-of-two size. Signals are complex: all real parts, then all imaginary parts.
// Spectra stay in a scrambled order, since they are only multiplied. `roots` holds a (cosine, sine) pair
// for each block of a pass, in bit-reversed order.
#define CONVOLVE_KERNELS(X) X(scrambled_spectrum) X(cyclic_convolve)

enum { SQUARE = LANES * LANES, INNER_PASSES = __builtin_ctz(LANES) };

INLINE void turn_pair(vfloat *re, vfloat *im, ptrdiff_t half, vfloat c, vfloat s, const int inverse) {
  const vfloat xr = re[0], xi = im[0], yr = re[half], yi = im[half];
  const vfloat tr = inverse ? xr - yr : yr * c - yi * s, ti = inverse ? xi - yi : yr * s + yi * c;
  re[0] = xr + (inverse ? yr : tr);
  im[0] = xi + (inverse ? yi : ti);
  re[half] = inverse ? tr * c + ti * s : xr - tr;
  im[half] = inverse ? ti * c - tr * s : xi - ti;
}

// The passes that pair whole vectors. The inverse is unscaled: there and back multiplies by the size.
INLINE void outer_passes(vfloat *re, ptrdiff_t vectors, const float *roots, const int inverse) {
  for (ptrdiff_t step = 1; step < vectors; step *= 2) {
    const ptrdiff_t half = inverse ? step : vectors / 2 / step;
    const float *root = roots;
    for (ptrdiff_t first = 0; first < vectors; first += 2 * half, root += 2) {
      const vfloat c = splat(root[0]), s = splat(root[1]);
      for (ptrdiff_t i = first; i < first + half; i++) turn_pair(re + i, re + vectors + i, half, c, s, inverse);
    }
  }
}

// The other passes would pair lanes, so they work on transposed squares of LANES vectors. Spectra stay transposed.
typedef struct {
  vfloat re[LANES], im[LANES], roots[INNER_PASSES][LANES];
} Square;

INLINE void load_square(Square *square, const float *data, ptrdiff_t size, const float *roots, ptrdiff_t first) {
  UNROLL for (int pass = 0; pass < INNER_PASSES; pass++) {
    UNROLL for (int i = 0; i < LANES; i++) square->roots[pass][i] = load(roots + (first >> pass) + (i * LANES >> pass));
    transpose_lanes(square->roots[pass]);
  }
  UNROLL for (int i = 0; i < LANES; i++) square->re[i] = load(data + first + i * LANES);
  transpose_lanes(square->re);
  UNROLL for (int i = 0; i < LANES; i++) square->im[i] = load(data + size + first + i * LANES);
  transpose_lanes(square->im);
}

INLINE void store_square(const Square *square, float *data, ptrdiff_t size) {
  UNROLL for (int i = 0; i < LANES; i++) store(data + i * LANES, square->re[i]), store(data + size + i * LANES, square->im[i]);
}

INLINE void inner_passes(Square *square, const int inverse) {
  UNROLL for (int step = 0; step < INNER_PASSES; step++) {
    const int pass = inverse ? step : INNER_PASSES - 1 - step;
    UNROLL for (int i = 0; i < LANES; i++) {
      const vfloat *root = square->roots[pass] + (i >> pass & ~1);
      if (!(i >> pass & 1)) turn_pair(square->re + i, square->im + i, 1 << pass, root[0], root[1], inverse);
    }
  }
}

static double scrambled_spectrum(Call *call) {
  const ptrdiff_t size = take_size(call);
  require(call, size >= SQUARE && !(size & (size - 1)));
  const float *roots = INPUT(float, size);
  float *data = INOUT(float, 2.0 * size);
  outer_passes((vfloat *)data, size / LANES, roots, 0);
  for (ptrdiff_t first = 0; first < size; first += SQUARE) {
    Square square;
    load_square(&square, data, size, roots, first);
    inner_passes(&square, 0);
    store_square(&square, data + first, size);
  }
  return 0;
}

static double cyclic_convolve(Call *call) {
  const ptrdiff_t size = take_size(call);
  require(call, size >= SQUARE && !(size & (size - 1)));
  const float *roots = INPUT(float, size);
  const float *spectrum = INPUT(float, 2.0 * size);
  float *data = INOUT(float, 2.0 * size);
  outer_passes((vfloat *)data, size / LANES, roots, 0);
  for (ptrdiff_t first = 0; first < size; first += SQUARE) {
    Square square;
    load_square(&square, data, size, roots, first);
    inner_passes(&square, 0);
    UNROLL for (int i = 0; i < LANES; i++) {
      const vfloat re = square.re[i], im = square.im[i];
      const vfloat c = load(spectrum + first + i * LANES), s = load(spectrum + size + first + i * LANES);
      square.re[i] = re * c - im * s, square.im[i] = re * s + im * c;
    }
    inner_passes(&square, 1);
    transpose_lanes(square.re);
    transpose_lanes(square.im);
    store_square(&square, data + first, size);
  }
  outer_passes((vfloat *)data, size / LANES, roots, 1);
  return 0;
}
