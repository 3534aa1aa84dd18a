// Matrix products, and Cholesky factors of symmetric positive definite matrices.
#define LINEAR_KERNELS(X) \
  X(product_f32) X(product_f64) X(gaussian_posteriors_f32) X(gaussian_posteriors_f64) X(packed_products_f32) \
  X(packed_products_f64) X(add_scaled_rows) X(round_scaled_rows) X(scale_cells) X(row_squares) X(cholesky)

#define WIDTH (VECTOR_BYTES / (int)sizeof(REAL))
#define PANEL (TILE_VECTORS * WIDTH)

// c = a b (+ c, if `add`) for one column b, as in a search. A lane takes a row, and sums it in the order that a tile
// does, so the bits are the same. `depth` is a multiple of LANES. Returns how many rows it did.
INLINE ptrdiff_t column_product(ptrdiff_t rows, ptrdiff_t depth, const float *a, ptrdiff_t a_row, const float *b,
                                ptrdiff_t b_step, int add, float *c) {
  enum { SUMS = 2, ROWS = SUMS * LANES };
  ptrdiff_t i = 0;
  for (; i + ROWS <= rows; i += ROWS, a += ROWS * a_row) {
    const ptrdiff_t ahead = i + 2 * ROWS <= rows ? ROWS * a_row : 0;
    vfloat sum[SUMS] = {0}, tile[LANES];
    for (ptrdiff_t p = 0; p < depth; p += LANES) {
      UNROLL for (int s = 0; s < SUMS; s++) {
        UNROLL for (int k = 0; k < LANES; k++) {
          const float *from = a + (s * LANES + k) * a_row + p;
          __builtin_prefetch(from + ahead, 0, 2); // to L2, which can wait for more lines at once
          tile[k] = *(const vfloat *)from;
        }
        transpose_lanes(tile);
        UNROLL for (int k = 0; k < LANES; k++) sum[s] += b[(p + k) * b_step] * tile[k];
      }
    }
    vfloat *to = (vfloat *)(c + i);
    UNROLL for (int s = 0; s < SUMS; s++) to[s] = sum[s] + (add ? to[s] : (vfloat){0});
  }
  return i;
}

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

// Row i of target becomes weights[i] times row i of values times a row of the table, whose rows are taken in turn.
// The target may be the values.
static double scale_cells(Call *call) {
  const ptrdiff_t rows = take_size(call);
  const ptrdiff_t cols = take_size(call);
  const ptrdiff_t table_rows = take_size(call);
  require(call, table_rows > 0);
  const double *weights = INPUT(double, rows);
  const double *table = INPUT(double, (double)table_rows * cols);
  const double *values = INPUT(double, (double)rows * cols);
  double *target = OUTPUT(double, (double)rows * cols);
  for (ptrdiff_t i = 0; i < rows; i++, values += cols, target += cols) {
    const double weight = weights[i], *factors = table + i % table_rows * cols;
    ptrdiff_t j = 0;
    for (; j + DOUBLE_LANES <= cols; j += DOUBLE_LANES)
      *(vdouble *)(target + j) = weight * *(const vdouble *)(factors + j) * *(const vdouble *)(values + j);
    for (; j < cols; j++) target[j] = weight * factors[j] * values[j];
  }
  return 0;
}

// The sum of the squares of each row.
static double row_squares(Call *call) {
  const ptrdiff_t rows = take_size(call);
  const ptrdiff_t cols = take_size(call);
  const double *values = INPUT(double, (double)rows * cols);
  double *totals = OUTPUT(double, rows);
  for (ptrdiff_t i = 0; i < rows; i++, values += cols) {
    vdouble sums = {0};
    double total = 0;
    ptrdiff_t j = 0;
    for (; j + DOUBLE_LANES <= cols; j += DOUBLE_LANES) sums += *(const vdouble *)(values + j) * *(const vdouble *)(values + j);
    for (; j < cols; j++) total += values[j] * values[j];
    for (int lane = 0; lane < DOUBLE_LANES; lane++) total += sums[lane];
    totals[i] = total;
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
