// Cholesky factors and what follows from them, included once for each precision by linear.c.

// Row operations turn [A | I] into [U | inverse of U'], where A = U'U. Each half is padded to whole vectors,
// with at least one spare column on the left for a right-hand side. Without `invert` there is no right half.
typedef struct {
  ptrdiff_t n, half, stride;
  int invert;
  REAL *rows;
} NAME(Elimination);

static NAME(Elimination) NAME(start_elimination)(Call *call, ptrdiff_t n, int invert) {
  enum { LINE = 64 / sizeof(REAL) }; // rows are an odd number of cache lines apart
  require(call, n < 1 << 14);
  const ptrdiff_t half = round_up(n + TILE_ROWS, WIDTH), stride = round_up((1 + invert) * half, 2 * LINE) + LINE;
  return (NAME(Elimination)){n, half, stride, invert, SCRATCH(REAL, (double)(n + TILE_ROWS) * stride)};
}

static void NAME(clear_elimination)(NAME(Elimination) e) {
  __builtin_memset(e.rows, 0, (e.n + TILE_ROWS) * e.stride * sizeof(REAL));
  for (ptrdiff_t i = 0; e.invert && i < e.n; i++) e.rows[i * e.stride + e.half + i] = 1;
}

// c = alpha * a'b (+ c, if beta) on the first `cols` columns or a few more, up to a panel. All have this stride.
static void NAME(narrow_tile)(ptrdiff_t cols, ptrdiff_t depth, const REAL *a, const REAL *b, REAL alpha, REAL beta,
                              REAL *c, ptrdiff_t stride) {
  if (cols <= WIDTH) NAME(tile)(1, depth, a, 1, stride, b, stride, alpha, beta, c, stride);
  else if (cols <= 2 * WIDTH || TILE_VECTORS == 2) NAME(tile)(2, depth, a, 1, stride, b, stride, alpha, beta, c, stride);
  else if (cols <= 3 * WIDTH) NAME(tile)(3, depth, a, 1, stride, b, stride, alpha, beta, c, stride);
  else NAME(tile)(4, depth, a, 1, stride, b, stride, alpha, beta, c, stride);
}

// Finishes columns `from` to `to` of row i, from the `above` rows before it in its own tile.
INLINE void NAME(finish_row)(NAME(Elimination) e, int above, ptrdiff_t i, ptrdiff_t from, ptrdiff_t to, REAL scale) {
  const REAL *first = e.rows + (i - above) * e.stride;
  REAL factors[TILE_ROWS];
  UNROLL for (int k = 0; k < TILE_ROWS; k++) factors[k] = k < above ? first[k * e.stride + i] : 0;
  for (ptrdiff_t j = from; j < to; j += WIDTH) {
    VECTOR *at = (VECTOR *)(e.rows + i * e.stride + j), value = *at;
    UNROLL for (int k = 0; k < TILE_ROWS; k++) {
      if (k < above) value -= factors[k] * *(const VECTOR *)(first + k * e.stride + j);
    }
    *at = value * scale;
  }
}

// Reads A's upper triangle. Returns 0 unless every pivot keeps LEAST_PIVOT of its diagonal element.
static int NAME(eliminate)(NAME(Elimination) e) {
  for (ptrdiff_t top = 0; top < e.n; top += TILE_ROWS) {
    REAL *tile = e.rows + top * e.stride, diagonal[TILE_ROWS];
    for (int i = 0; i < TILE_ROWS; i++) diagonal[i] = tile[i * e.stride + top + i];
    for (ptrdiff_t j = top / WIDTH * WIDTH; j <= e.n; j += PANEL)
      NAME(narrow_tile)(e.n + 1 - j, top, e.rows + top, e.rows + j, -1, 1, tile + j, e.stride);
    for (ptrdiff_t j = 0; e.invert && j < top; j += PANEL) {
      const REAL *from = e.rows + j * e.stride; // the inverse is zero above row j in these columns
      NAME(narrow_tile)(top - j, top - j, from + top, from + e.half + j, -1, 1, tile + e.half + j, e.stride);
    }
    UNROLL for (int above = 0; above < TILE_ROWS; above++) {
      const ptrdiff_t i = top + above;
      if (i >= e.n) return 1;
      REAL pivot = e.rows[i * e.stride + i];
      for (ptrdiff_t k = top; k < i; k++) pivot -= e.rows[k * e.stride + i] * e.rows[k * e.stride + i];
      if (!(pivot > 0 && pivot > LEAST_PIVOT * diagonal[above])) return 0;
      const REAL scale = 1 / __builtin_sqrt(pivot);
      NAME(finish_row)(e, above, i, i / WIDTH * WIDTH, e.n + 1, scale);
      if (e.invert) NAME(finish_row)(e, above, i, e.half, e.half + i + 1, scale);
    }
  }
  return 1;
}

// Solves U x = the spare column. `x` is as long as a half.
static void NAME(substitute)(NAME(Elimination) e, REAL *x) {
  __builtin_memset(x, 0, e.half * sizeof(REAL));
  for (ptrdiff_t i = e.n - 1; i >= 0; i--) {
    const REAL *row = e.rows + i * e.stride;
    const ptrdiff_t whole = smaller(round_up(i + 1, WIDTH), e.n);
    VECTOR sums = {0};
    for (ptrdiff_t j = whole; j < e.n; j += WIDTH) sums += *(const VECTOR *)(row + j) * *(const VECTOR *)(x + j);
    REAL left = row[e.n];
    for (int lane = 0; lane < WIDTH; lane++) left -= sums[lane];
    for (ptrdiff_t j = whole - 1; j > i; j--) left -= row[j] * x[j];
    x[i] = left / row[i];
  }
}

// For each packed precision P (upper triangle, by rows) and vector b: b becomes mean = P^-1 b, and `pivots`
// the diagonal of P's factor. With `moments` 1, P becomes P^-1; with 2, P^-1 + mean mean'.
// Where P is singular to working precision, it stays as it was, and so do its b and pivots.
static double NAME(gaussian_posteriors)(Call *call) {
  const ptrdiff_t count = take_size(call);
  const ptrdiff_t n = take_size(call);
  const ptrdiff_t moments = take_size(call);
  REAL *packed = take_array(call, TYPE_CODE(REAL), moments ? READ | WRITE : READ, count * (n * (n + 1.) / 2));
  REAL *mean = INOUT(REAL, (double)count * n);
  double *pivots = INOUT(double, (double)count * n);
  const NAME(Elimination) e = NAME(start_elimination)(call, n, moments > 0);
  REAL *solved = SCRATCH(REAL, e.half);

  for (ptrdiff_t done = 0; done < count; done++, packed += n * (n + 1) / 2, mean += n, pivots += n) {
    NAME(clear_elimination)(e);
    for (ptrdiff_t i = 0, at = 0; i < n; at += n - i, i++) {
      NAME(gather)(e.rows + i * e.stride + i, 0, packed + at, 0, 1, 1, n - i);
      e.rows[i * e.stride + n] = mean[i];
    }
    if (!NAME(eliminate)(e)) continue;
    NAME(substitute)(e, solved);
    for (ptrdiff_t i = 0; i < n; i++) mean[i] = solved[i], pivots[i] = e.rows[i * e.stride + i];
    if (!moments) continue;
    // With the mean as one more row under W = lower^-1, W'W is the second moment. It goes over the left half.
    REAL *w = e.rows + e.half;
    NAME(gather)(w + n * e.stride, 0, mean, 0, 1, 1, n);
    for (ptrdiff_t top = 0; top < n; top += TILE_ROWS) {
      for (ptrdiff_t j = top / WIDTH * WIDTH; j < n; j += PANEL) {
        const ptrdiff_t k = larger(top, j);
        const REAL *from = w + k * e.stride;
        NAME(narrow_tile)(n - j, n + (moments > 1) - k, from + top, from + j, 1, 0, e.rows + top * e.stride + j, e.stride);
      }
    }
    for (ptrdiff_t i = 0, at = 0; i < n; at += n - i, i++)
      NAME(gather)(packed + at, 0, e.rows + i * e.stride + i, 0, 1, 1, n - i);
  }
  return 0;
}

// For each pair of depth x n matrices, the upper triangle of a'b, packed by rows.
static double NAME(packed_products)(Call *call) {
  const ptrdiff_t count = take_size(call);
  const ptrdiff_t depth = take_size(call);
  const ptrdiff_t n = take_size(call);
  const ptrdiff_t stride = round_up(n + TILE_ROWS, PANEL) + 64 / sizeof(REAL);
  const REAL *a = INPUT(REAL, (double)count * depth * n);
  const REAL *b = INPUT(REAL, (double)count * depth * n);
  REAL *packed = OUTPUT(REAL, count * (n * (n + 1.) / 2));
  REAL *left = SCRATCH(REAL, (2. * depth + TILE_ROWS) * stride), *right = left + depth * stride, *strip = right + depth * stride;
  __builtin_memset(left, 0, 2 * depth * stride * sizeof(REAL));

  for (ptrdiff_t done = 0; done < count; done++, a += depth * n, b += depth * n) {
    NAME(gather)(left, stride, a, n, 1, depth, n);
    NAME(gather)(right, stride, b, n, 1, depth, n);
    for (ptrdiff_t top = 0; top < n; top += TILE_ROWS) {
      for (ptrdiff_t j = top / WIDTH * WIDTH; j < n; j += PANEL)
        NAME(narrow_tile)(n - j, depth, left + top, right + j, 1, 0, strip + j, stride);
      for (ptrdiff_t i = top; i < smaller(top + TILE_ROWS, n); packed += n - i, i++)
        NAME(gather)(packed, 0, strip + (i - top) * stride + i, 0, 1, 1, n - i);
    }
  }
  return 0;
}

#undef REAL
#undef VECTOR
#undef NAME
#undef LEAST_PIVOT
