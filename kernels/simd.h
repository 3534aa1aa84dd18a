// Vectors as wide as the target allows. No C library is available to the kernels.
#pragma once
#include <stddef.h>
#include <stdint.h>

#if defined(__AVX512F__)
#include <immintrin.h>
#define VECTOR_BYTES 64
#define REGISTERS 32
#elif defined(__AVX2__)
#include <immintrin.h>
#define VECTOR_BYTES 32
#define REGISTERS 16
#elif defined(__aarch64__)
#define VECTOR_BYTES 16
#define REGISTERS 32
#else
#define VECTOR_BYTES 16
#define REGISTERS 16
#endif

#define LANES (VECTOR_BYTES / 4)
#define DOUBLE_LANES (VECTOR_BYTES / 8)

// Aligned like their elements, so any element pointer may be read as one.
typedef float vfloat __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
typedef double vdouble __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));
typedef int32_t vint __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
typedef uint32_t vbits __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));

#define INLINE static inline __attribute__((always_inline, unused))
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 32")
#endif

INLINE ptrdiff_t smaller(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
INLINE ptrdiff_t larger(ptrdiff_t a, ptrdiff_t b) { return a > b ? a : b; }
INLINE ptrdiff_t round_up(ptrdiff_t n, ptrdiff_t step) { return (n + step - 1) / step * step; }

INLINE vfloat load(const float *at) { return *(const vfloat *)at; }
INLINE void store(float *at, vfloat value) { *(vfloat *)at = value; }
INLINE vfloat splat(float value) { return value - (vfloat){0}; }
// Lanes of a where the mask is set, else of b.
INLINE vfloat blend(vint mask, vfloat a, vfloat b) { return (vfloat)((mask & (vint)a) | (~mask & (vint)b)); }

#if defined(__AVX512F__)
INLINE vfloat maximum(vfloat a, vfloat b) { return _mm512_max_ps(a, b); }
INLINE vfloat minimum(vfloat a, vfloat b) { return _mm512_min_ps(a, b); }
// Bit i is set where a[i] > b[i].
INLINE unsigned lanes_above(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ); }
#elif defined(__AVX2__)
INLINE vfloat maximum(vfloat a, vfloat b) { return _mm256_max_ps(a, b); }
INLINE vfloat minimum(vfloat a, vfloat b) { return _mm256_min_ps(a, b); }
INLINE unsigned lanes_above(vfloat a, vfloat b) { return _mm256_movemask_ps((vfloat)(a > b)); }
#else
INLINE vfloat maximum(vfloat a, vfloat b) { return blend(a > b, a, b); }
INLINE vfloat minimum(vfloat a, vfloat b) { return blend(a < b, a, b); }
INLINE unsigned lanes_above(vfloat a, vfloat b) {
  const vint bits = (a > b) & (vint){1, 2, 4, 8};
  return bits[0] | bits[1] | bits[2] | bits[3];
}
#endif

// Sums lanes as a tree, in an order fixed for each variant.
INLINE float sum_lanes(vfloat v) {
#if defined(__AVX512F__)
  return _mm512_reduce_add_ps(v);
#else
  UNROLL for (int half = LANES / 2; half; half /= 2) {
    for (int i = 0; i < half; i++) v[i] += v[i + half];
  }
  return v[0];
#endif
}

// Natural logarithm of positive normal numbers, to about 2 units in the last place. Spare lanes may hold
// anything, so the bits are handled unsigned, which cannot overflow.
INLINE vfloat logarithm(vfloat x) {
  // x = m * 2^power with m within a factor sqrt(2) of 1, and log m = 2 atanh((m - 1) / (m + 1)).
  const vint power = (vint)((vbits)x - 0x3f3504f3) >> 23;
  const vfloat m = (vfloat)((vbits)x - ((vbits)power << 23)), s = (m - 1) / (m + 1), q = s * s;
  const vfloat series = 2 + q * (2 / 3.f + q * (2 / 5.f + q * (2 / 7.f + q * (2 / 9.f))));
  return __builtin_convertvector(power, vfloat) * 0.69314718f + s * series;
}

// e^x for x from -80 to 80, to about 2 units in the last place.
INLINE vfloat exponential(vfloat x) {
  // Adding 1.5 * 2^23 rounds to a whole number, which then sits in the low bits.
  const vfloat shifted = x * 1.44269504f + 0x1.8p23f, n = shifted - 0x1.8p23f;
  const vfloat r = x - n * 0.693359375f + n * 2.12194440e-4f;
  const vfloat series = 1 + r * (1 + r * (1 / 2.f + r * (1 / 6.f + r * (1 / 24.f + r * (1 / 120.f + r * (1 / 720.f))))));
  return series * (vfloat)(((vbits)shifted - 0x4b400000 + 127) << 23);
}

// A register tile: TILE_ROWS x TILE_VECTORS accumulators, with room left for the operands.
#define TILE_ROWS 6
#define TILE_VECTORS (REGISTERS / 8)

// Lane numbers that interleave two vectors, from lane i of each.
#define ZIP_4(i) i, i + LANES, i + 1, i + 1 + LANES
#if LANES == 4
#define ZIP(i) ZIP_4(i)
#elif LANES == 8
#define ZIP(i) ZIP_4(i), ZIP_4(i + 2)
#else
#define ZIP(i) ZIP_4(i), ZIP_4(i + 2), ZIP_4(i + 4), ZIP_4(i + 6)
#endif
#ifdef __clang__
#define INTERLEAVE(a, b, from) __builtin_shufflevector(a, b, ZIP(from))
#else
#define INTERLEAVE(a, b, from) __builtin_shuffle(a, b, (vint){ZIP(from)})
#endif

INLINE void transpose_lanes(vfloat *tile) {
  UNROLL for (int round = 0; round < __builtin_ctz(LANES); round++) {
    vfloat zipped[LANES];
    UNROLL for (int i = 0; i < LANES / 2; i++) {
      zipped[2 * i] = INTERLEAVE(tile[i], tile[i + LANES / 2], 0);
      zipped[2 * i + 1] = INTERLEAVE(tile[i], tile[i + LANES / 2], LANES / 2);
    }
    UNROLL for (int i = 0; i < LANES; i++) tile[i] = zipped[i];
  }
}
