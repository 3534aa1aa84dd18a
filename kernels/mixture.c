// The E-steps of the diagonal GMM and of k-means, with a frame in each lane.
// Distances and sums are taken about each component's own mean, so float32 suffices wherever the data lies.
// Parameter tables have components padded to a multiple of TILE_ROWS, and dimensions to a multiple of 16.
#define MIXTURE_KERNELS(X) X(gmm_statistics) X(nearest_centres)

// A GMM takes a group of frames at a time, so that its tables and sums leave the cache once for them all.
enum { MIXTURE_FRAMES = TILE_VECTORS * LANES, GROUP_FRAMES = 64, GROUP_VECTORS = GROUP_FRAMES / LANES, FLOAT_SUM_FRAMES = 1024 };
// With 16 registers, one component of many frames takes the fewest loads and moves.
enum { WIDE_VECTORS = REGISTERS == 16 ? 8 : TILE_VECTORS, WIDE_ROWS = REGISTERS == 16 ? 1 : TILE_ROWS };
typedef vfloat FrameLanes[TILE_VECTORS];
typedef vfloat GroupLanes[GROUP_VECTORS];

// Row d of columns, which is `vectors` long, gets dimension d of each frame. A short block repeats its last frame.
static void frames_to_lanes(vfloat *columns, int vectors, const float *frames, ptrdiff_t count, ptrdiff_t dims) {
  for (ptrdiff_t d = 0; dims < LANES && d < dims; d++) {
    for (ptrdiff_t t = 0; t < vectors * LANES; t++) ((float *)(columns + d * vectors))[t] = frames[smaller(t, count - 1) * dims + d];
  }
  for (int v = 0; dims >= LANES && v < vectors; v++) {
    for (ptrdiff_t next = 0; next < dims; next += LANES) {
      const ptrdiff_t d = smaller(next, dims - LANES); // the last square overlaps the one before
      vfloat square[LANES];
      UNROLL for (int i = 0; i < LANES; i++) square[i] = load(frames + smaller(v * LANES + i, count - 1) * dims + d);
      transpose_lanes(square);
      UNROLL for (int i = 0; i < LANES; i++) columns[(d + i) * vectors + v] = square[i];
    }
  }
}

// sum[i] = sum over d of (x[d] - centres[i, d])^2, for TILE_ROWS centres.
INLINE void tile_distances(FrameLanes *sum, const FrameLanes *columns, ptrdiff_t dims, ptrdiff_t stride, const float *centres) {
  UNROLL for (int i = 0; i < TILE_ROWS; i++) {
    UNROLL for (int v = 0; v < TILE_VECTORS; v++) sum[i][v] = splat(0);
  }
  for (ptrdiff_t d = 0; d < dims; d++) {
    UNROLL for (int i = 0; i < TILE_ROWS; i++) {
      UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
        const vfloat gap = columns[d][v] - centres[i * stride + d];
        sum[i][v] += gap * gap;
      }
    }
  }
}

// joint[c] = constants[c] - sum over d of (x[d] * scales[c, d] - shifts[c, d])^2, which is the log of a component's
// weight times its density, and peak is their largest. It does `vectors` of frames from `at`, `rows` components at a time.
// Meanwhile it fetches as many frames from `upcoming`, which need not exist.
INLINE void log_joints(int rows, int vectors, int at, GroupLanes *joint, vfloat *peak, const GroupLanes *columns,
                       ptrdiff_t padded, ptrdiff_t dims, ptrdiff_t stride, const float *constants, const float *scales,
                       const float *shifts, uintptr_t upcoming) {
  const ptrdiff_t frame_bytes = dims * sizeof(float), lines = smaller(vectors * LANES * frame_bytes / 64 * rows / padded + 1, 16);
  upcoming += at * LANES * frame_bytes;
  for (int v = 0; v < vectors; v++) peak[at + v] = splat(-__builtin_inff());
  for (ptrdiff_t c = 0; c < padded; c += rows, scales += rows * stride, shifts += rows * stride) {
    for (ptrdiff_t line = 0; line < lines; line++, upcoming += 64) __builtin_prefetch((const void *)upcoming, 0, 2);
    vfloat sum[TILE_ROWS][8];
    UNROLL for (int i = 0; i < rows; i++) {
      UNROLL for (int v = 0; v < vectors; v++) sum[i][v] = splat(0);
    }
    for (ptrdiff_t d = 0; d < dims; d++) {
      UNROLL for (int i = 0; i < rows; i++) {
        const vfloat scale = splat(scales[i * stride + d]), shift = splat(shifts[i * stride + d]);
        UNROLL for (int v = 0; v < vectors; v++) {
          const vfloat gap = columns[d][at + v] * scale - shift;
          sum[i][v] += gap * gap;
        }
      }
    }
    UNROLL for (int v = 0; v < vectors; v++) {
      vfloat largest = peak[at + v];
      UNROLL for (int i = 0; i < rows; i++) largest = maximum(largest, joint[c + i][at + v] = constants[c + i] - sum[i][v]);
      peak[at + v] = largest;
    }
  }
}

// Most joints are far under their peak. This lists the vectors that have one within `reach`, by their place in `joint`.
static ptrdiff_t list_contenders(int32_t *list, const GroupLanes *joint, const vfloat *peak, int vectors,
                                 ptrdiff_t components, float reach) {
  GroupLanes lowest;
  for (int v = 0; v < vectors; v++) lowest[v] = peak[v] - reach;
  ptrdiff_t count = 0;
  for (ptrdiff_t c = 0; c < components; c++) {
    UNROLL for (int v = 0; v < GROUP_VECTORS; v++) {
      if (v >= vectors) continue;
      list[count] = c * GROUP_VECTORS + v;
      count += lanes_above(lowest[v], joint[c][v]) != (1 << LANES) - 1;
    }
  }
  return count;
}

// Turns each listed joint into its ratio to the peak, or 0 if that is under `least`. The peak becomes the
// log-likelihood, and `kept` what scales the ratios to sum to 1.
static void joints_to_ratios(vfloat *joint, vfloat *peak, vfloat *kept, int vectors, const int32_t *list,
                             ptrdiff_t count, float reach, float least) {
  GroupLanes mass;
  for (int v = 0; v < vectors; v++) mass[v] = kept[v] = splat(0);
  for (ptrdiff_t i = 0; i < count; i++) {
    const uint32_t at = list[i], v = at % GROUP_VECTORS;
    // Lanes out of reach count as zero here too, so that a frame's result does not depend on its neighbours.
    const vfloat ratio = blend(peak[v] - reach > joint[at], splat(0), exponential(maximum(joint[at] - peak[v], splat(-60))));
    mass[v] += ratio;
    kept[v] += joint[at] = blend(ratio > least, ratio, splat(0));
  }
  for (int v = 0; v < vectors; v++) peak[v] += logarithm(mass[v]), kept[v] = 1 / kept[v];
}

// Adds weight * (x - mean) to `first` and, at `order` 2, weight * (x - mean)^2 to `second`, over the frames in `chosen`.
INLINE void add_lanes(int order, int vectors, uint64_t chosen, const float *weights, const float *frames,
                      ptrdiff_t stride, const float *mean, float *first, float *second) {
  vfloat centre[5], sum[5], squares[5];
  for (int v = 0; v < vectors; v++) centre[v] = load(mean + v * LANES), sum[v] = squares[v] = splat(0);
  for (; chosen; chosen &= chosen - 1) {
    const int t = __builtin_ctzll(chosen);
    for (int v = 0; v < vectors; v++) {
      const vfloat gap = load(frames + t * stride + v * LANES) - centre[v];
      sum[v] += gap * weights[t];
      if (order > 1) squares[v] += gap * gap * weights[t];
    }
  }
  for (int v = 0; v < vectors; v++) {
    store(first + v * LANES, load(first + v * LANES) + sum[v]);
    if (order > 1) store(second + v * LANES, load(second + v * LANES) + squares[v]);
  }
}

// The same over all dimensions, in as few passes as the registers allow.
INLINE void add_moments(int order, uint64_t chosen, const float *weights, const float *frames, ptrdiff_t dims,
                        ptrdiff_t stride, const float *mean, float *first, float *second) {
#define ADD_LANES(vectors) \
  add_lanes(order, vectors, chosen, weights, frames + d, stride, mean + d, first + d, second + d), d += vectors * LANES
  for (ptrdiff_t d = 0; d < dims;) {
    const ptrdiff_t left = (dims - d + LANES - 1) / LANES;
    if (left % 5 == 0 && (order == 1 || REGISTERS == 32)) ADD_LANES(5);
    else if (left >= 4) ADD_LANES(4);
    else if (left == 3) ADD_LANES(3);
    else if (left == 2) ADD_LANES(2);
    else ADD_LANES(1);
  }
#undef ADD_LANES
}

static void flush_sums(double *restrict to, float *restrict from, ptrdiff_t rows, ptrdiff_t dims, ptrdiff_t stride) {
  for (ptrdiff_t c = 0; c < rows; c++) {
    for (ptrdiff_t d = 0; d < dims; d++) to[c * dims + d] += from[c * stride + d];
  }
  // Not inside the loop: Node 20's optimiser moves a float-to-double vector load past a store to its address.
  __builtin_memset(from, 0, rows * stride * sizeof(float));
}

// Each frame's log-likelihood, whose total is returned, and the Baum-Welch sums about `means` up to `order`, if not 0.
// A posterior under `least` times its frame's largest counts as zero, so the sums cost only what is not.
static double gmm_statistics(Call *call) {
  const ptrdiff_t count = take_size(call);
  const ptrdiff_t components = take_size(call);
  const ptrdiff_t dims = take_size(call);
  const ptrdiff_t order = take_size(call);
  const int accumulate = order > 0;
  const float least = take_number(call);
  require(call, components > 0 && components < 1 << 24);
  const ptrdiff_t padded = round_up(components, TILE_ROWS), stride = round_up(dims, 16);
  const double table = (double)padded * stride, summed = accumulate * components;
  const float *frames = INPUT(float, (double)count * dims);
  const float *constants = INPUT(float, padded); // log weight + log normaliser
  const float *scales = INPUT(float, table);     // 1 / sqrt(2 variance)
  const float *shifts = INPUT(float, table);     // mean * scale
  const float *means = INPUT(float, accumulate * table);
  float *log_likelihoods = OUTPUT(float, count);
  double *zeroth = INOUT(double, summed);
  double *first = INOUT(double, summed * dims);
  double *second = INOUT(double, (order > 1) * summed * dims);
  GroupLanes *columns = SCRATCH(GroupLanes, dims), *joint = SCRATCH(GroupLanes, padded);
  int32_t *list = SCRATCH(int32_t, (double)padded * GROUP_VECTORS);
  // Under a millionth of the peak, a term no longer shows in a float32 log-likelihood.
  const float reach = least > 0 ? -logarithm(splat(least < 1e-6f ? least : 1e-6f))[0] : 60;
  const ptrdiff_t tables = smaller(order, 2);
  float *rows = SCRATCH(float, (double)GROUP_FRAMES * stride), *sums = SCRATCH(float, tables * table);
  float *squares = sums + (order > 1) * padded * stride;
  __builtin_memset(rows, 0, GROUP_FRAMES * stride * sizeof(float));
  __builtin_memset(sums, 0, tables * padded * stride * sizeof(float));

  double total = 0;
  for (ptrdiff_t start = 0; start < count; start += GROUP_FRAMES) {
    const ptrdiff_t block = smaller(GROUP_FRAMES, count - start);
    const int vectors = round_up(block, MIXTURE_FRAMES) / LANES;
    GroupLanes peak, kept;
    frames_to_lanes(*columns, GROUP_VECTORS, frames + start * dims, block, dims);
    const uintptr_t upcoming = (uintptr_t)(frames + (start + block) * dims);
    int done = 0;
    for (; done + WIDE_VECTORS <= vectors; done += WIDE_VECTORS)
      log_joints(WIDE_ROWS, WIDE_VECTORS, done, joint, peak, columns, padded, dims, stride, constants, scales, shifts, upcoming);
    for (; done < vectors; done += TILE_VECTORS)
      log_joints(TILE_ROWS / 2, TILE_VECTORS, done, joint, peak, columns, padded, dims, stride, constants, scales, shifts, upcoming);
    const ptrdiff_t listed = list_contenders(list, joint, peak, vectors, components, reach);
    joints_to_ratios(*joint, peak, kept, vectors, list, listed, reach, least);
    for (ptrdiff_t t = 0; t < block; t++) total += log_likelihoods[start + t] = ((float *)peak)[t];
    if (!accumulate) continue;

    for (ptrdiff_t t = block; t < GROUP_FRAMES; t++) ((float *)kept)[t] = 0;
    gather_f32(rows, stride, frames + start * dims, dims, 1, block, dims);
    for (ptrdiff_t i = 0; i < listed;) {
      const ptrdiff_t c = list[i] / GROUP_VECTORS;
      uint64_t chosen = 0;
      vfloat occupancy = splat(0);
      for (uint32_t v; i < listed && (v = list[i] - c * GROUP_VECTORS) < GROUP_VECTORS; i++) {
        occupancy += joint[c][v] *= kept[v];
        chosen |= (uint64_t)lanes_above(joint[c][v], splat(0)) << v * LANES;
      }
      if (!chosen) continue;
      zeroth[c] += sum_lanes(occupancy);
      const float *weights = (float *)joint[c];
      const ptrdiff_t at = c * stride;
      if (order > 1) add_moments(2, chosen, weights, rows, dims, stride, means + at, sums + at, squares + at);
      else add_moments(1, chosen, weights, rows, dims, stride, means + at, sums + at, squares + at);
    }
    if (start + block < count && (start + block) % FLOAT_SUM_FRAMES) continue;
    flush_sums(first, sums, components, dims, stride);
    if (order > 1) flush_sums(second, squares, components, dims, stride);
  }
  return total;
}

// Each frame's nearest centre (the first, in a tie) and squared distance, whose total is returned.
// With `accumulate`, also each centre's count and sums about itself.
static double nearest_centres(Call *call) {
  const ptrdiff_t count = take_size(call);
  const ptrdiff_t centres = take_size(call);
  const ptrdiff_t dims = take_size(call);
  const int accumulate = take_size(call) > 0;
  const ptrdiff_t padded = round_up(centres, TILE_ROWS), stride = round_up(dims, 16);
  const double summed = accumulate * centres;
  require(call, centres > 0 && centres < 1 << 24);
  const float *frames = INPUT(float, (double)count * dims);
  const float *means = INPUT(float, (double)padded * stride);
  int32_t *nearest = OUTPUT(int32_t, count);
  float *distances = OUTPUT(float, count);
  double *zeroth = INOUT(double, summed);
  double *restrict first = INOUT(double, summed * dims);
  double *restrict second = INOUT(double, summed * dims);
  FrameLanes *columns = SCRATCH(FrameLanes, dims);

  double total = 0;
  for (ptrdiff_t start = 0; start < count; start += MIXTURE_FRAMES) {
    const ptrdiff_t block = smaller(MIXTURE_FRAMES, count - start);
    FrameLanes best, which;
    frames_to_lanes(*columns, TILE_VECTORS, frames + start * dims, block, dims);
    for (int v = 0; v < TILE_VECTORS; v++) best[v] = splat(__builtin_inff()), which[v] = splat(0);
    for (ptrdiff_t c = 0; c < padded; c += TILE_ROWS) {
      FrameLanes distance[TILE_ROWS];
      tile_distances(distance, columns, dims, stride, means + c * stride);
      UNROLL for (int i = 0; i < TILE_ROWS; i++) {
        UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
          which[v] = blend(distance[i][v] < best[v], splat(c + i), which[v]);
          best[v] = minimum(best[v], distance[i][v]);
        }
      }
    }
    for (ptrdiff_t t = 0; t < block; t++) {
      const ptrdiff_t c = smaller(((float *)which)[t], centres - 1);
      nearest[start + t] = c;
      total += distances[start + t] = ((float *)best)[t];
      if (!accumulate) continue;
      zeroth[c]++;
      for (ptrdiff_t d = 0; d < dims; d++) {
        const double gap = (double)frames[(start + t) * dims + d] - means[c * stride + d];
        first[c * dims + d] += gap;
        second[c * dims + d] += gap * gap;
      }
    }
  }
  return total;
}
