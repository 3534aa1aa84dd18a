// The matrix product, included once for each precision by linear.c.

// c = alpha * a b (+ c, if beta) on one tile `vectors` wide, where a[i, p] is a[i * a_row + p * a_step].
INLINE void NAME(tile)(int vectors, ptrdiff_t depth, const REAL *a, ptrdiff_t a_row, ptrdiff_t a_step, const REAL *b,
                       ptrdiff_t b_step, REAL alpha, REAL beta, REAL *c, ptrdiff_t c_row) {
  VECTOR sum[TILE_ROWS][TILE_VECTORS];
  UNROLL for (int i = 0; i < TILE_ROWS; i++) {
    UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
      sum[i][v] = (VECTOR){0};
      if (v < vectors) __builtin_prefetch(c + i * c_row + v * WIDTH, 1);
    }
  }
  for (ptrdiff_t p = 0; p < depth; p++, a += a_step, b += b_step) {
    UNROLL for (int i = 0; i < TILE_ROWS; i++) {
      UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
        if (v < vectors) sum[i][v] += a[i * a_row] * ((const VECTOR *)b)[v];
      }
    }
  }
  UNROLL for (int i = 0; i < TILE_ROWS; i++) {
    VECTOR *row = (VECTOR *)(c + i * c_row);
    UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
      if (v < vectors) row[v] = alpha * sum[i][v] + (beta ? row[v] : (VECTOR){0});
    }
  }
}

// to[i, j] = from[i * row + j * step], in rows `to_row` apart.
INLINE void NAME(gather)(REAL *restrict to, ptrdiff_t to_row, const REAL *restrict from, ptrdiff_t row,
                         ptrdiff_t step, ptrdiff_t rows, ptrdiff_t cols) {
  for (ptrdiff_t i = 0; i < rows; i++, to += to_row, from += row) {
    if (step == 1 && cols >= WIDTH) {
      for (ptrdiff_t j = 0; j + WIDTH < cols; j += WIDTH) *(VECTOR *)(to + j) = *(const VECTOR *)(from + j);
      *(VECTOR *)(to + cols - WIDTH) = *(const VECTOR *)(from + cols - WIDTH);
    } else {
      for (ptrdiff_t j = 0; j < cols; j++) to[j] = from[j * step];
    }
  }
}

INLINE void NAME(prefetch)(const REAL *from, ptrdiff_t row, ptrdiff_t rows, ptrdiff_t cols) {
  for (ptrdiff_t i = 0; i < rows; i++) {
    for (ptrdiff_t j = 0; j < cols; j += 64 / sizeof(REAL)) __builtin_prefetch(from + i * row + j, 0, 2);
  }
}

// Packs depth x cols of b as panels of PANEL columns, zero-padded. It reads b in the order that it is stored.
INLINE void NAME(pack)(REAL *block, const REAL *b, ptrdiff_t b_step, ptrdiff_t b_col, ptrdiff_t depth, ptrdiff_t cols) {
  enum { RUN = 8 };
  if (cols % PANEL) __builtin_memset(block + cols / PANEL * PANEL * depth, 0, depth * PANEL * sizeof(REAL));
  for (ptrdiff_t p = 0; b_col == 1 && p < depth; p += RUN) {
    for (ptrdiff_t j = 0; j < cols; j += PANEL) {
      const ptrdiff_t width = smaller(PANEL, cols - j);
      if (p + 2 * RUN <= depth) NAME(prefetch)(b + (p + RUN) * b_step + j, b_step, RUN, width);
      NAME(gather)(block + j * depth + p * PANEL, PANEL, b + p * b_step + j, b_step, 1, smaller(RUN, depth - p), width);
    }
  }
  for (ptrdiff_t j = 0; b_col != 1 && j < cols; j += WIDTH) {
    REAL *to = block + j / PANEL * PANEL * depth + j % PANEL;
    if (j + WIDTH <= cols) NAME(gather)(to, PANEL, b + j * b_col, b_step, b_col, depth, WIDTH);
    else NAME(gather)(to, PANEL, b + j * b_col, b_step, b_col, depth, cols - j);
  }
}

INLINE void NAME(add_to_doubles)(double *restrict to, ptrdiff_t to_row, const REAL *restrict tile, ptrdiff_t rows,
                                 ptrdiff_t cols) {
  for (ptrdiff_t i = 0; i < rows; i++, to += to_row, tile += PANEL) {
    for (ptrdiff_t j = 0; j < cols; j++) to[j] += tile[j];
  }
}

// Up to TILE_ROWS rows of c, from a strip of a and the packed block. Edges go through a tile of their own, and
// so does all that is added to `sums` in place of c.
INLINE void NAME(strip)(ptrdiff_t rows, ptrdiff_t cols, ptrdiff_t depth, const REAL *a, ptrdiff_t a_row,
                        ptrdiff_t a_step, const REAL *block, REAL alpha, REAL beta, REAL *c, double *sums,
                        ptrdiff_t c_row) {
  REAL edge[TILE_ROWS * PANEL] = {0};
  for (ptrdiff_t j = 0; j < cols; j += PANEL) {
    const ptrdiff_t width = smaller(PANEL, cols - j);
    const int whole = !sums && rows == TILE_ROWS && width == PANEL;
    const REAL *panel = block + j * depth;
    for (ptrdiff_t i = 0; sums && i < rows; i++) {
      for (ptrdiff_t at = 0; at < width; at += 8) __builtin_prefetch(sums + i * c_row + j + at, 1);
    }
    if (!whole && beta) NAME(gather)(edge, PANEL, c + j, c_row, 1, rows, width);
    if (width > PANEL - WIDTH)
      NAME(tile)(TILE_VECTORS, depth, a, a_row, a_step, panel, PANEL, alpha, beta, whole ? c + j : edge, whole ? c_row : PANEL);
    else if (TILE_VECTORS > 3 && width > 2 * WIDTH) NAME(tile)(3, depth, a, a_row, a_step, panel, PANEL, alpha, beta, edge, PANEL);
    else if (width > WIDTH) NAME(tile)(2, depth, a, a_row, a_step, panel, PANEL, alpha, beta, edge, PANEL);
    else NAME(tile)(1, depth, a, a_row, a_step, panel, PANEL, alpha, beta, edge, PANEL);
    if (sums && width == PANEL) NAME(add_to_doubles)(sums + j, c_row, edge, rows, PANEL);
    else if (sums) NAME(add_to_doubles)(sums + j, c_row, edge, rows, width);
    else if (!whole) NAME(gather)(c + j, c_row, edge, PANEL, 1, rows, width);
  }
}

// c (m x n) = alpha * a (m x k) b (k x n), plus c if `add`. Strides stand for transposes. With `add` 2, c is
// float64 whatever a and b are, and no sum in their precision has more than DEPTH terms.
// A block of b is packed to stay in L2, and a band of a, in the order that it is stored, to pass through L1.
static double NAME(product)(Call *call) {
  enum { DEPTH = 256, BLOCK = 2048 / sizeof(REAL), BAND = 8 * TILE_ROWS, BAND_STEP = BAND + 8, BAND_ROW = DEPTH + 16 };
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
  double *sums = add > 1 ? INOUT(double, (double)m * n) : 0;
  REAL *c = sums ? 0 : add ? INOUT(REAL, (double)m * n) : OUTPUT(REAL, (double)m * n);
  REAL *block = SCRATCH(REAL, DEPTH * BLOCK), *band = SCRATCH(REAL, DEPTH * BAND_STEP);

  for (ptrdiff_t p = 0; p < k; p += DEPTH) {
    const ptrdiff_t depth = smaller(DEPTH, k - p);
    const REAL beta = !sums && (add || p);
    for (ptrdiff_t j = 0; j < n; j += BLOCK) {
      const ptrdiff_t cols = smaller(BLOCK, n - j);
      NAME(pack)(block, b + p * b_step + j * b_col, b_step, b_col, depth, cols);
      ptrdiff_t i = 0;
      if (sizeof(REAL) == sizeof(float) && n == 1 && a_step == 1 && alpha == 1 && !sums && depth % LANES == 0)
        i = column_product(m, depth, (const float *)a + p, a_row, (const float *)block, PANEL, beta, (float *)c);
      for (; i < m; i += TILE_ROWS) {
        const ptrdiff_t rows = smaller(TILE_ROWS, m - i);
        const REAL *from = a + i * a_row + p * a_step;
        REAL *to = sums ? 0 : c + i * n + j;
        double *to_sums = sums ? sums + i * n + j : 0;
        // Rows past the last hold whatever was there: they reach only the unused rows of an edge tile.
        if (a_step == 1) {
          NAME(gather)(band, BAND_ROW, from, a_row, 1, rows, depth);
          if (i + 2 * TILE_ROWS <= m) NAME(prefetch)(from + TILE_ROWS * a_row, a_row, TILE_ROWS, depth);
          NAME(strip)(rows, cols, depth, band, BAND_ROW, 1, block, alpha, beta, to, to_sums, n);
          continue;
        }
        if (i % BAND == 0) NAME(gather)(band, BAND_STEP, from, a_step, a_row, depth, smaller(BAND, m - i));
        NAME(strip)(rows, cols, depth, band + i % BAND, 1, BAND_STEP, block, alpha, beta, to, to_sums, n);
      }
    }
  }
  return 0;
}
