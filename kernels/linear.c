// Matrix products, and Cholesky factors of symmetric positive definite matrices.
#define LINEAR_KERNELS(X) X(product_f32) X(product_f64) X(add_scaled_rows) X(cholesky) X(gaussian_posteriors)

#define REAL float
#define VECTOR vfloat
#define NAME(name) name##_f32
#include "product.h"

#define REAL double
#define VECTOR vdouble
#define NAME(name) name##_f64
#include "product.h"

// Row i of target gains scale * weights[i] times row i of values.
static double add_scaled_rows(Call *call) {
  const ptrdiff_t rows = take_size(call);
  const ptrdiff_t cols = take_size(call);
  const double scale = take_number(call);
  const double *weights = INPUT(double, rows);
  const double *values = INPUT(double, (double)rows * cols);
  double *target = INOUT(double, (double)rows * cols);
  for (ptrdiff_t i = 0; i < rows; i++, values += cols, target += cols) {
    const double weight = scale * weights[i];
    ptrdiff_t j = 0;
    for (; j + DOUBLE_LANES <= cols; j += DOUBLE_LANES)
      *(vdouble *)(target + j) += weight * *(const vdouble *)(values + j);
    for (; j < cols; j++) target[j] += weight * values[j];
  }
  return 0;
}

enum { DOUBLE_PANEL = TILE_VECTORS * DOUBLE_LANES };

// Row operations turn [A | I] into [U | inverse of U'], where A = U'U. Each half is padded to whole tiles,
// with at least one spare column on the left for a right-hand side.
typedef struct {
  ptrdiff_t n, half, stride;
  double *rows;
} Elimination;

static Elimination start_elimination(Call *call, ptrdiff_t n) {
  require(call, n < 1 << 14);
  const ptrdiff_t half = round_up(n + TILE_ROWS, DOUBLE_PANEL), stride = 2 * half + 8;
  return (Elimination){n, half, stride, SCRATCH(double, (double)(n + TILE_ROWS) * stride)};
}

static void clear_elimination(Elimination e) {
  __builtin_memset(e.rows, 0, (e.n + TILE_ROWS) * e.stride * sizeof(double));
  for (ptrdiff_t i = 0; i < e.n; i++) e.rows[i * e.stride + e.half + i] = 1;
}

// Finishes columns `from` to `to` of one row, from the rows above it in its own tile.
INLINE void finish_row(Elimination e, ptrdiff_t top, ptrdiff_t i, ptrdiff_t from, ptrdiff_t to, double scale) {
  for (ptrdiff_t j = from; j < to; j += DOUBLE_LANES) {
    vdouble *at = (vdouble *)(e.rows + i * e.stride + j), value = *at;
    for (ptrdiff_t k = top; k < i; k++) value -= e.rows[k * e.stride + i] * *(vdouble *)(e.rows + k * e.stride + j);
    *at = value * scale;
  }
}

// Reads A's upper triangle. Returns 0 unless every pivot is safely positive.
static int eliminate(Elimination e, int invert) {
  for (ptrdiff_t top = 0; top < e.n; top += TILE_ROWS) {
    double *tile = e.rows + top * e.stride, diagonal[TILE_ROWS];
    for (int i = 0; i < TILE_ROWS; i++) diagonal[i] = tile[i * e.stride + top + i];
    for (ptrdiff_t j = top / DOUBLE_PANEL * DOUBLE_PANEL; j <= e.n; j += DOUBLE_PANEL)
      tile_f64(TILE_VECTORS, top, e.rows + top, 1, e.stride, e.rows + j, e.stride, -1, 1, tile + j, e.stride);
    for (ptrdiff_t j = 0; invert && j < top; j += DOUBLE_PANEL) {
      const double *from = e.rows + j * e.stride; // the inverse is zero above row j in these columns
      tile_f64(TILE_VECTORS, top - j, from + top, 1, e.stride, from + e.half + j, e.stride, -1, 1, tile + e.half + j, e.stride);
    }
    for (ptrdiff_t i = top; i < smaller(top + TILE_ROWS, e.n); i++) {
      double pivot = e.rows[i * e.stride + i];
      for (ptrdiff_t k = top; k < i; k++) pivot -= e.rows[k * e.stride + i] * e.rows[k * e.stride + i];
      if (!(pivot > 0 && pivot > 1e-14 * diagonal[i - top])) return 0;
      const double scale = 1 / __builtin_sqrt(pivot);
      finish_row(e, top, i, i / DOUBLE_LANES * DOUBLE_LANES, e.n + 1, scale);
      if (invert) finish_row(e, top, i, e.half, e.half + i + 1, scale);
    }
  }
  return 1;
}

// a = lower lower', and inverse = lower^-1. Returns 0 if a is not positive definite.
static double cholesky(Call *call) {
  const ptrdiff_t n = take_size(call);
  const double *a = INPUT(double, (double)n * n);
  double *lower = OUTPUT(double, (double)n * n);
  double *inverse = OUTPUT(double, (double)n * n);
  const Elimination e = start_elimination(call, n);
  clear_elimination(e);
  gather_f64(e.rows, e.stride, a, n, 1, n, n);
  const int positive = eliminate(e, 1);
  for (ptrdiff_t i = 0; i < n; i++) {
    for (ptrdiff_t j = 0; j < n; j++) lower[i * n + j] = j <= i ? e.rows[j * e.stride + i] : 0;
  }
  gather_f64(inverse, n, e.rows + e.half, e.stride, 1, n, n);
  return positive;
}

// For each packed precision P (upper triangle, by rows) and vector b: b becomes mean = P^-1 b, and `pivots`
// the diagonal of P's factor. With `moments` 1, P becomes P^-1; with 2, P^-1 + mean mean'.
// Returns how many were done before one that is not positive definite.
static double gaussian_posteriors(Call *call) {
  const ptrdiff_t count = take_size(call);
  const ptrdiff_t n = take_size(call);
  const ptrdiff_t moments = take_size(call);
  double *packed = take_array(call, F64, moments ? READ | WRITE : READ, count * (n * (n + 1.) / 2));
  double *mean = INOUT(double, (double)count * n);
  double *pivots = INOUT(double, (double)count * n);
  const Elimination e = start_elimination(call, n);

  for (ptrdiff_t done = 0; done < count; done++, packed += n * (n + 1) / 2, mean += n, pivots += n) {
    clear_elimination(e);
    for (ptrdiff_t i = 0, at = 0; i < n; at += n - i, i++) {
      gather_f64(e.rows + i * e.stride + i, 0, packed + at, 0, 1, 1, n - i);
      e.rows[i * e.stride + n] = mean[i];
    }
    if (!eliminate(e, moments)) return done;
    for (ptrdiff_t i = n - 1; i >= 0; i--) {
      double *row = e.rows + i * e.stride;
      pivots[i] = row[i];
      mean[i] = row[n] / row[i];
      for (ptrdiff_t k = 0; k < i; k++) e.rows[k * e.stride + n] -= e.rows[k * e.stride + i] * mean[i];
    }
    if (!moments) continue;
    // With the mean as one more row under W = lower^-1, W'W is the second moment. It goes over the left half.
    double *w = e.rows + e.half;
    gather_f64(w + n * e.stride, 0, mean, 0, 1, 1, n);
    for (ptrdiff_t top = 0; top < n; top += TILE_ROWS) {
      for (ptrdiff_t j = top / DOUBLE_PANEL * DOUBLE_PANEL; j < n; j += DOUBLE_PANEL) {
        const ptrdiff_t k = larger(top, j);
        tile_f64(TILE_VECTORS, n + (moments > 1) - k, w + k * e.stride + top, 1, e.stride, w + k * e.stride + j, e.stride, 1, 0,
                 e.rows + top * e.stride + j, e.stride);
      }
    }
    for (ptrdiff_t i = 0, at = 0; i < n; at += n - i, i++)
      gather_f64(packed + at, 0, e.rows + i * e.stride + i, 0, 1, 1, n - i);
  }
  return count;
}
