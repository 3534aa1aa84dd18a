// Matrix products, and Cholesky factors of symmetric positive definite matrices.
#define LINEAR_KERNELS(X) \
  X(product_f32) X(product_f64) X(gaussian_posteriors_f32) X(gaussian_posteriors_f64) X(packed_products_f32) \
  X(packed_products_f64) X(add_scaled_rows) X(round_scaled_rows) X(cholesky)

#define WIDTH (VECTOR_BYTES / (int)sizeof(REAL))
#define PANEL (TILE_VECTORS * WIDTH)

#define REAL float
#define VECTOR vfloat
#define NAME(name) name##_f32
#define LEAST_PIVOT 1e-3f // so that about four digits are left
#include "product.h"
#include "elimination.h"

#define REAL double
#define VECTOR vdouble
#define NAME(name) name##_f64
#define LEAST_PIVOT 1e-14
#include "product.h"
#include "elimination.h"

#undef WIDTH
#undef PANEL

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

// Row i of target becomes weights[i] times row i of values, rounded to float32.
static double round_scaled_rows(Call *call) {
  const ptrdiff_t rows = take_size(call);
  const ptrdiff_t cols = take_size(call);
  const double *weights = INPUT(double, rows);
  const double *restrict values = INPUT(double, (double)rows * cols);
  float *restrict target = OUTPUT(float, (double)rows * cols);
  for (ptrdiff_t i = 0; i < rows; i++, values += cols, target += cols) {
    const double weight = weights[i];
    for (ptrdiff_t j = 0; j < cols; j++) target[j] = weight * values[j];
  }
  return 0;
}

// a = lower lower', and inverse = lower^-1. Returns 0 if a is not positive definite.
static double cholesky(Call *call) {
  const ptrdiff_t n = take_size(call);
  const double *a = INPUT(double, (double)n * n);
  double *lower = OUTPUT(double, (double)n * n);
  double *inverse = OUTPUT(double, (double)n * n);
  const Elimination_f64 e = start_elimination_f64(call, n, 1);
  clear_elimination_f64(e);
  gather_f64(e.rows, e.stride, a, n, 1, n, n);
  const int positive = eliminate_f64(e);
  for (ptrdiff_t i = 0; i < n; i++) {
    for (ptrdiff_t j = 0; j < n; j++) lower[i * n + j] = j <= i ? e.rows[j * e.stride + i] : 0;
  }
  gather_f64(inverse, n, e.rows + e.half, e.stride, 1, n, n);
  return positive;
}
