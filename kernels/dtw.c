// Dynamic time warping of x (the rows) against y (the columns), a strip of rows at a time. Each lane owns
// LANE_ROWS consecutive rows and runs one column behind the lane above it, so that no lane waits for another.
// Distances are float32 and their sums float64.

enum { EUCLIDEAN, COSINE, ANGULAR, SYMMETRIC_KL }; // as DTW_DISTANCES in dtw-input.ts
enum { FROM_LEFT = 1, FROM_ABOVE = 2 };
enum {
  LANE_ROWS = 8,
  STRIP_ROWS = LANE_ROWS * DOUBLE_LANES,
  STRIP_VECTORS = STRIP_ROWS / LANES,
  STRIP_TILE = REGISTERS == 32 ? 6 : 2, // columns whose distances are summed together
  STRIP_PAD = 8                         // spare columns on each side: at least DOUBLE_LANES and STRIP_TILE
};
#define NO_PATH __builtin_inff()

typedef int64_t vmask __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));

// One column of a strip, in the order of strip_slot.
typedef union {
  vfloat vectors[STRIP_VECTORS];
  float slots[STRIP_ROWS];
} StripColumn;

typedef struct {
  ptrdiff_t distance, rows, cols, dims;
  ptrdiff_t below, above; // the band: -below <= column - row <= above
  const float *x, *y;
  StripColumn *frames, *cells; // the strip's frames by dimension, and its distances by column
} Warp;

INLINE ptrdiff_t strip_slot(size_t row) { return row % LANE_ROWS * DOUBLE_LANES + row / LANE_ROWS; }
INLINE ptrdiff_t strip_start(const Warp *w, ptrdiff_t top) { return larger(top - w->below, 0); }
INLINE ptrdiff_t strip_width(const Warp *w, ptrdiff_t top) {
  return smaller(top + STRIP_ROWS + w->above, w->cols) - strip_start(w, top);
}
INLINE ptrdiff_t widest_strip(const Warp *w) { return smaller(STRIP_ROWS + w->below + w->above, w->cols); }

INLINE vdouble pick(vmask mask, vdouble a, vdouble b) { return (vdouble)((mask & (vmask)a) | (~mask & (vmask)b)); }

// pass_down moves each value to the next lane, and puts `first` in lane 0.
#if defined(__AVX512F__)
INLINE vdouble cheaper(vdouble a, vdouble b) { return _mm512_min_pd(a, b); }
INLINE vdouble widen(const float *at) { return _mm512_cvtps_pd(_mm256_loadu_ps(at)); }
INLINE vdouble pass_down(double first, vdouble v) {
  return (vdouble)_mm512_alignr_epi64((__m512i)v, (__m512i)_mm512_set1_pd(first), 7);
}
#elif defined(__AVX2__)
INLINE vdouble cheaper(vdouble a, vdouble b) { return _mm256_min_pd(a, b); }
INLINE vdouble widen(const float *at) { return _mm256_cvtps_pd(_mm_loadu_ps(at)); }
INLINE vdouble pass_down(double first, vdouble v) {
  return _mm256_blend_pd(_mm256_permute4x64_pd(v, 0x90), _mm256_set1_pd(first), 1);
}
#else
INLINE vdouble cheaper(vdouble a, vdouble b) { return pick((vmask)(a < b), a, b); }
INLINE vdouble widen(const float *at) { return (vdouble){at[0], at[1]}; }
INLINE vdouble pass_down(double first, vdouble v) { return (vdouble){first, v[0]}; }
#endif

INLINE vfloat root_of_lanes(vfloat v) {
  UNROLL for (int lane = 0; lane < LANES; lane++) v[lane] = __builtin_sqrtf(v[lane]);
  return v;
}

// The angle between unit vectors over pi, from their squared distance: unlike acos, this is accurate near 0.
INLINE vfloat angle_of_chord(vfloat squared) {
  const vfloat sine = root_of_lanes(minimum(splat(1), squared * 0.25f));
  const vint wide = sine > 0.5f; // there, asin(s) = pi/2 - 2 asin(sqrt((1 - s) / 2))
  const vfloat z = blend(wide, 0.5f - 0.5f * sine, sine * sine);
  vfloat series = splat(1);
  UNROLL for (int n = 16; n; n -= 2) series = 1 + z * ((n - 1.0f) * (n - 1) / (n * (n + 1))) * series;
  const vfloat angle = root_of_lanes(z) * series * 0.636619772f;
  return blend(wide, 1 - 2 * angle, angle);
}

// Frames of length 1, with one more dimension along which a zero frame points.
static const float *unit_frames(Call *call, const float *frames, ptrdiff_t count, ptrdiff_t dims) {
  float *const units = SCRATCH(float, (double)count * (dims + 1));
  const ptrdiff_t whole = dims / LANES * LANES;
  for (float *unit = units; count--; unit += dims + 1, frames += dims) {
    vfloat squares = {0};
    float sum = 0;
    for (ptrdiff_t k = 0; k < whole; k += LANES) squares += load(frames + k) * load(frames + k);
    for (ptrdiff_t k = whole; k < dims; k++) sum += frames[k] * frames[k];
    sum += sum_lanes(squares);
    const float scale = sum == 0 ? 0 : __builtin_sqrtf(sum) / sum; // NaN if the sum overflowed
    for (ptrdiff_t k = 0; k < dims; k++) unit[k] = frames[k] * scale;
    unit[dims] = sum == 0;
  }
  return units;
}

// Each frame's probabilities, then their logarithms: NaN for a negative one.
static const float *with_logarithms(Call *call, const float *frames, ptrdiff_t count, ptrdiff_t dims) {
  float *const both = SCRATCH(float, 2.0 * count * dims + LANES);
  for (float *frame = both; count--; frame += 2 * dims, frames += dims) {
    for (ptrdiff_t k = 0; k < dims; k++) frame[k] = frames[k];
    for (ptrdiff_t k = 0; k < dims; k += LANES) { // spare lanes spill into the next frame, which is written later
      const vfloat p = load(frame + k);
      store(frame + dims + k, blend(p < 0, splat(__builtin_nanf("")), logarithm(p + 1e-6f)));
    }
  }
  return both;
}

// Arguments: distance, rows, cols, dims, band, x, y.
static Warp take_warp(Call *call) {
  Warp w;
  w.distance = take_size(call);
  w.rows = take_size(call);
  w.cols = take_size(call);
  w.dims = take_size(call);
  require(call, w.distance <= SYMMETRIC_KL && w.rows && w.cols && larger(w.rows, w.cols) <= 1 << 20);
  const ptrdiff_t band = smaller(take_size(call), 1 << 20);
  w.below = band + larger(w.rows - w.cols, 0);
  w.above = band + larger(w.cols - w.rows, 0);
  w.x = INPUT(float, (double)w.rows * w.dims);
  w.y = INPUT(float, (double)w.cols * w.dims);
  if (w.distance == COSINE || w.distance == ANGULAR) {
    w.x = unit_frames(call, w.x, w.rows, w.dims);
    w.y = unit_frames(call, w.y, w.cols, w.dims++);
  } else if (w.distance == SYMMETRIC_KL) {
    w.x = with_logarithms(call, w.x, w.rows, w.dims);
    w.y = with_logarithms(call, w.y, w.cols, w.dims);
    w.dims *= 2;
  }
  w.frames = SCRATCH(StripColumn, w.dims);
  w.cells = SCRATCH(StripColumn, widest_strip(&w) + 2 * STRIP_PAD) + STRIP_PAD;
  return w;
}

// The sum over k < count of (x[k] - y[k]) (x[k + other] - y[k + other]), for STRIP_TILE columns from `col`.
INLINE void sum_differences(const Warp *w, ptrdiff_t col, ptrdiff_t count, ptrdiff_t other, StripColumn *out) {
  vfloat sums[STRIP_TILE][STRIP_VECTORS];
  const float *y[STRIP_TILE];
  UNROLL for (int c = 0; c < STRIP_TILE; c++) {
    y[c] = w->y + smaller(col + c, w->cols - 1) * w->dims;
    UNROLL for (int v = 0; v < STRIP_VECTORS; v++) sums[c][v] = splat(0);
  }
  const StripColumn *const x = w->frames;
  for (ptrdiff_t k = 0; k < count; k++) {
    UNROLL for (int c = 0; c < STRIP_TILE; c++) {
      UNROLL for (int v = 0; v < STRIP_VECTORS; v++) {
        sums[c][v] += (x[k].vectors[v] - y[c][k]) * (x[k + other].vectors[v] - y[c][k + other]);
      }
    }
  }
  UNROLL for (int c = 0; c < STRIP_TILE; c++) {
    UNROLL for (int v = 0; v < STRIP_VECTORS; v++) out[c].vectors[v] = sums[c][v];
  }
}

// Fills w->frames for the strip whose first row is `top`, and returns each slot's row. Spare slots repeat the last.
static StripColumn gather_strip(const Warp *w, ptrdiff_t top) {
  const ptrdiff_t dims = w->dims;
  const float *sources[STRIP_ROWS];
  StripColumn rows, *const frames = w->frames;
  for (ptrdiff_t row = 0; row < STRIP_ROWS; row++) {
    sources[strip_slot(row)] = w->x + smaller(top + row, w->rows - 1) * dims;
    rows.slots[strip_slot(row)] = top + row;
  }
  for (ptrdiff_t k = 0; k < dims && dims < LANES; k++) {
    for (int slot = 0; slot < STRIP_ROWS; slot++) frames[k].slots[slot] = sources[slot][k];
  }
  for (ptrdiff_t k = 0; k < dims && dims >= LANES; k += LANES) {
    const ptrdiff_t at = smaller(k, dims - LANES);
    for (int v = 0; v < STRIP_VECTORS; v++) {
      vfloat tile[LANES];
      UNROLL for (int i = 0; i < LANES; i++) tile[i] = load(sources[v * LANES + i] + at);
      transpose_lanes(tile);
      UNROLL for (int i = 0; i < LANES; i++) frames[at + i].vectors[v] = tile[i];
    }
  }
  return rows;
}

// Fills w->cells for the strip whose first row is `top`. Cells outside the band get NO_PATH.
static void strip_distances(const Warp *w, ptrdiff_t top) {
  const ptrdiff_t start = strip_start(w, top), width = strip_width(w, top), dims = w->dims;
  StripColumn rows = gather_strip(w, top), *const cells = w->cells;
  for (ptrdiff_t j = 0; j < width; j += STRIP_TILE) {
    if (w->distance == SYMMETRIC_KL) sum_differences(w, start + j, dims / 2, dims / 2, cells + j);
    else sum_differences(w, start + j, dims, 0, cells + j);
  }
  for (ptrdiff_t j = 0; j < width; j++) {
    for (int v = 0; v < STRIP_VECTORS; v++) {
      const vfloat sum = cells[j].vectors[v], offset = (float)(start + j) - rows.vectors[v];
      vfloat distance = sum * 0.5f; // for unit vectors, this is 1 - cos
      if (w->distance == EUCLIDEAN) distance = root_of_lanes(sum);
      if (w->distance == ANGULAR) distance = angle_of_chord(sum);
      const vint outside = (offset > (float)w->above) | (offset < (float)-w->below);
      cells[j].vectors[v] = blend(outside, splat(NO_PATH), distance);
    }
  }
}

// Moves each lane's distances as many columns later as its number, one bit of the number at a time.
static void stagger_lanes(StripColumn *cells, ptrdiff_t width) {
  vint slots;
  for (int slot = 0; slot < LANES; slot++) slots[slot] = slot;
  for (ptrdiff_t j = 0; j < DOUBLE_LANES; j++) {
    for (int v = 0; v < STRIP_VECTORS; v++) cells[-1 - j].vectors[v] = cells[width + j].vectors[v] = splat(NO_PATH);
  }
  for (int delay = 1; delay < DOUBLE_LANES; delay *= 2) {
    const vint late = (slots & delay) != 0;
    for (StripColumn *cell = cells + width + DOUBLE_LANES - 1; cell >= cells; cell--) {
      for (int v = 0; v < STRIP_VECTORS; v++) cell->vectors[v] = blend(late, cell[-delay].vectors[v], cell->vectors[v]);
    }
  }
}

typedef struct {
  double cost, length;
} PathEnd;

// The recursion over one strip, as far as `last_row`, whose last cell it returns. `edge` holds the row above
// the strip, and then the strip's bottom row. It either records `moves`, two bits a cell, or counts lengths.
// Ties go to the diagonal, then to the left.
INLINE PathEnd sweep_strip(const StripColumn *cells, ptrdiff_t width, int last_row, PathEnd *edge, vmask *moves) {
  const vdouble zeros = {0}, blocked = zeros + NO_PATH;
  vdouble cost[LANE_ROWS], length[LANE_ROWS];
  UNROLL for (int r = 0; r < LANE_ROWS; r++) cost[r] = blocked, length[r] = zeros;
  vdouble corner = pass_down(edge[-1].cost, blocked), corner_length = pass_down(edge[-1].length, zeros);
  for (ptrdiff_t t = 0; t < width + last_row / LANE_ROWS; t++) {
    vdouble diagonal = corner, diagonal_length = corner_length;
    vdouble above = corner = pass_down(edge[t].cost, cost[LANE_ROWS - 1]);
    vdouble above_length = corner_length = pass_down(edge[t].length, length[LANE_ROWS - 1]);
    vmask taken = {0};
    UNROLL for (int r = 0; r < LANE_ROWS; r++) {
      const vdouble left = cost[r], left_length = length[r], best = cheaper(left, diagonal);
      const vmask from_left = (vmask)(left < diagonal), from_above = (vmask)(above < best);
      cost[r] = above = cheaper(above, best) + widen(cells[t].slots + r * DOUBLE_LANES);
      if (moves) taken |= (from_left & FROM_LEFT << 2 * r) | (from_above & FROM_ABOVE << 2 * r);
      else length[r] = above_length = 1 + pick(from_above, above_length, pick(from_left, left_length, diagonal_length));
      diagonal = left, diagonal_length = left_length;
    }
    if (moves) moves[t] = taken;
    edge[t + 1 - DOUBLE_LANES] = (PathEnd){above[DOUBLE_LANES - 1], length[LANE_ROWS - 1][DOUBLE_LANES - 1]};
  }
  vdouble costs = blocked, lengths = zeros;
  UNROLL for (int r = 0; r < LANE_ROWS; r++) {
    if (r == last_row % LANE_ROWS) costs = cost[r], lengths = length[r];
  }
  return (PathEnd){costs[last_row / LANE_ROWS], lengths[last_row / LANE_ROWS]};
}

// `moves`, if given, has `stride` vectors for each strip.
static PathEnd sweep_strips(Call *call, const Warp *w, vmask *moves, ptrdiff_t stride) {
  PathEnd end = {0}, *const edge = SCRATCH(PathEnd, w->cols + 2 * STRIP_PAD) + STRIP_PAD;
  for (ptrdiff_t j = -STRIP_PAD; j < w->cols + STRIP_PAD; j++) edge[j] = (PathEnd){j == -1 ? 0 : NO_PATH, 0};
  for (ptrdiff_t top = 0; top < w->rows; top += STRIP_ROWS) {
    const ptrdiff_t start = strip_start(w, top), width = strip_width(w, top);
    const int last_row = smaller(w->rows - top, STRIP_ROWS) - 1;
    strip_distances(w, top);
    stagger_lanes(w->cells, width);
    end = moves ? sweep_strip(w->cells, width, last_row, edge + start, moves + top / STRIP_ROWS * stride)
                : sweep_strip(w->cells, width, last_row, edge + start, 0);
  }
  return end;
}

// The cost, in linear memory. The last argument receives the path's length.
static double dtw_cost(Call *call) {
  const Warp w = take_warp(call);
  int32_t *const length = OUTPUT(int32_t, 1);
  const PathEnd end = sweep_strips(call, &w, 0, 0);
  *length = (int32_t)end.length;
  return end.cost;
}

// The cost. The last argument receives the path's length, then its rows, then its columns.
static double dtw_path(Call *call) {
  const Warp w = take_warp(call);
  const ptrdiff_t longest = w.rows + w.cols - 1, stride = widest_strip(&w) + DOUBLE_LANES;
  int32_t *const out = INOUT(int32_t, 1 + 2 * longest), *const back = SCRATCH(int32_t, 2 * longest);
  vmask *const moves = SCRATCH(vmask, (double)(round_up(w.rows, STRIP_ROWS) / STRIP_ROWS) * stride);
  const double cost = sweep_strips(call, &w, moves, stride).cost;
  ptrdiff_t length = 0;
  for (ptrdiff_t i = w.rows - 1, j = w.cols - 1; i >= 0 && j >= 0 && cost < NO_PATH; length++) {
    back[2 * length] = i, back[2 * length + 1] = j;
    const size_t strip = (size_t)i / STRIP_ROWS, row = (size_t)i % STRIP_ROWS, lane = row / LANE_ROWS;
    const ptrdiff_t column = j - strip_start(&w, i - row);
    if (column < 0 || j - i > w.above) return NO_PATH; // only a NaN can lead out of the band
    const int move = moves[strip * stride + column + lane][lane] >> 2 * (row % LANE_ROWS) & 3;
    i -= move != FROM_LEFT;
    j -= move < FROM_ABOVE;
  }
  out[0] = length;
  for (ptrdiff_t s = 0; s < length; s++) out[length - s] = back[2 * s], out[2 * length - s] = back[2 * s + 1];
  return cost;
}

// The last argument receives every distance, rows × cols. The band must leave none out.
static double dtw_distances(Call *call) {
  const Warp w = take_warp(call);
  float *const out = OUTPUT(float, (double)w.rows * w.cols);
  require(call, w.below >= w.rows - 1 && w.above >= w.cols - 1);
  for (ptrdiff_t i = 0; i < w.rows; i++) {
    if (i % STRIP_ROWS == 0) strip_distances(&w, i);
    for (ptrdiff_t j = 0; j < w.cols; j++) out[i * w.cols + j] = w.cells[j].slots[strip_slot(i % STRIP_ROWS)];
  }
  return 0;
}

#define DTW_KERNELS(X) X(dtw_cost) X(dtw_path) X(dtw_distances)
