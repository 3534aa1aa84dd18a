// The matrix product, included once for each precision with REAL, VECTOR and NAME defined.
#define WIDTH (VECTOR_BYTES / (int)sizeof(REAL))
#define PANEL (TILE_VECTORS * WIDTH)

// c = alpha * a b + beta * c on one tile, where a[i, p] is a[i * a_row + p * a_step].
INLINE void NAME(tile)(ptrdiff_t depth, const REAL *a, ptrdiff_t a_row, ptrdiff_t a_step, const REAL *b,
                       ptrdiff_t b_step, REAL alpha, REAL beta, REAL *c, ptrdiff_t c_row) {
  VECTOR sum[TILE_ROWS][TILE_VECTORS];
  UNROLL for (int i = 0; i < TILE_ROWS; i++) {
    UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
      sum[i][v] = (VECTOR){0};
      __builtin_prefetch(c + i * c_row + v * WIDTH, 1);
    }
  }
  for (ptrdiff_t p = 0; p < depth; p++, a += a_step, b += b_step) {
    UNROLL for (int i = 0; i < TILE_ROWS; i++) {
      UNROLL for (int v = 0; v < TILE_VECTORS; v++) sum[i][v] += a[i * a_row] * ((const VECTOR *)b)[v];
    }
  }
  UNROLL for (int i = 0; i < TILE_ROWS; i++) {
    VECTOR *row = (VECTOR *)(c + i * c_row);
    UNROLL for (int v = 0; v < TILE_VECTORS; v++) row[v] = alpha * sum[i][v] + (beta ? row[v] : (VECTOR){0});
  }
}

// to[i, j] = from[i * row + j * step], in rows `to_row` apart.
INLINE void NAME(gather)(REAL *restrict to, ptrdiff_t to_row, const REAL *restrict from, ptrdiff_t row,
                         ptrdiff_t step, ptrdiff_t rows, ptrdiff_t cols) {
  for (ptrdiff_t i = 0; i < rows; i++, to += to_row, from += row) {
    ptrdiff_t j = 0;
    for (; step == 1 && j + WIDTH <= cols; j += WIDTH) *(VECTOR *)(to + j) = *(const VECTOR *)(from + j);
    for (; j < cols; j++) to[j] = from[j * step];
  }
}

// c (m x n) = alpha * a (m x k) b (k x n), plus c if `add`. Strides stand for transposes.
// A block of b is packed to stay in L2, and a strip of a to stay in L1.
static double NAME(product)(Call *call) {
  enum { DEPTH = 256, BLOCK = 2048 / sizeof(REAL) };
  const ptrdiff_t m = take_size(call);
  const ptrdiff_t n = take_size(call);
  const ptrdiff_t k = take_size(call);
  const ptrdiff_t a_row = take_size(call);
  const ptrdiff_t a_step = take_size(call);
  const ptrdiff_t b_step = take_size(call);
  const ptrdiff_t b_col = take_size(call);
  const REAL alpha = take_number(call);
  const int add = take_size(call);
  require(call, m && n && k);
  const REAL *a = INPUT(REAL, span(m, 1, a_row) + (k - 1.) * a_step);
  const REAL *b = INPUT(REAL, span(k, 1, b_step) + (n - 1.) * b_col);
  REAL *c = add ? INOUT(REAL, (double)m * n) : OUTPUT(REAL, (double)m * n);
  REAL *block = SCRATCH(REAL, DEPTH * BLOCK);
  REAL strip[TILE_ROWS * DEPTH] = {0}, edge[TILE_ROWS * PANEL] = {0};

  for (ptrdiff_t p = 0; p < k; p += DEPTH) {
    const ptrdiff_t depth = smaller(DEPTH, k - p);
    const REAL beta = add || p;
    for (ptrdiff_t first = 0; first < n; first += BLOCK) {
      const ptrdiff_t last = smaller(first + BLOCK, n);
      for (ptrdiff_t j = first; j < last; j += PANEL) {
        REAL *panel = block + (j - first) * depth;
        if (last - j < PANEL) __builtin_memset(panel, 0, depth * PANEL * sizeof(REAL));
        NAME(gather)(panel, PANEL, b + p * b_step + j * b_col, b_step, b_col, depth, smaller(PANEL, last - j));
      }
      for (ptrdiff_t i = 0; i < m; i += TILE_ROWS) {
        const ptrdiff_t rows = smaller(TILE_ROWS, m - i);
        NAME(gather)(strip, DEPTH, a + i * a_row + p * a_step, a_row, a_step, rows, depth);
        for (ptrdiff_t j = first; j < last; j += PANEL) {
          const ptrdiff_t cols = smaller(PANEL, last - j);
          const int whole = rows == TILE_ROWS && cols == PANEL;
          REAL *out = c + i * n + j;
          if (!whole && beta) NAME(gather)(edge, PANEL, out, n, 1, rows, cols);
          NAME(tile)(depth, strip, DEPTH, 1, block + (j - first) * depth, PANEL, alpha, beta, whole ? out : edge,
                     whole ? n : PANEL);
          if (!whole) NAME(gather)(out, n, edge, PANEL, 1, rows, cols);
        }
      }
    }
  }
  return 0;
}

#undef WIDTH
#undef PANEL
#undef REAL
#undef VECTOR
#undef NAME
