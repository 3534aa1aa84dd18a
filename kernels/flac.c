// The subframes of one FLAC frame (RFC 9639, section 9.2). The bytes are untrusted: every read is bounded,
// and arithmetic on samples is unsigned so that it may wrap.
typedef struct {
  const uint8_t *bytes;
  int64_t size, at; // `at` counts bits, and may pass the end, where zeros are read
} FlacBits;

// At least the next 57 bits, left-justified.
INLINE uint64_t flac_peek(const FlacBits *in) {
  const int64_t first = in->at >> 3;
  uint64_t word = 0;
  if (__builtin_expect(first + 8 <= in->size, 1)) {
    __builtin_memcpy(&word, in->bytes + first, 8);
    word = __builtin_bswap64(word);
  } else {
    for (int i = 0; i < 8; i++) word = word << 8 | (first + i < in->size ? in->bytes[first + i] : 0);
  }
  return word << (in->at & 7);
}

INLINE int64_t flac_signed(FlacBits *in, int count) {
  const int64_t value = count ? (int64_t)flac_peek(in) >> (64 - count) : 0;
  in->at += count;
  return value;
}

INLINE uint64_t flac_unsigned(FlacBits *in, int count) { return flac_signed(in, count) & ((1ull << count) - 1); }

INLINE uint64_t flac_unary(FlacBits *in) {
  const int64_t start = in->at;
  while (flac_peek(in) >> 8 == 0 && in->at < 8 * in->size) in->at += 56;
  in->at += __builtin_clzll(flac_peek(in) | 1) + 1;
  return in->at - start - 1;
}

INLINE uint64_t flac_unfold(uint64_t folded) { return (folded >> 1) ^ -(folded & 1); }

INLINE int flac_residual(FlacBits *in, uint64_t *samples, ptrdiff_t count, int order) {
  const int width = 4 + flac_unsigned(in, 2), splits = flac_unsigned(in, 4);
  const ptrdiff_t each = count >> splits;
  if (width > 5 || each << splits != count || each < order) return 0;
  for (ptrdiff_t i = order, end = each; end <= count; end += each) {
    const int rice = flac_unsigned(in, width);
    if (rice == (1 << width) - 1) {
      for (const int bits = flac_unsigned(in, 5); i < end; i++) samples[i] = flac_signed(in, bits);
    }
    while (i < end) {
      // Whole codes come out of one word for as long as it lasts.
      const ptrdiff_t first = i;
      uint64_t word = flac_peek(in) | 1;
      int left = 57;
      for (int zeros; i < end && (zeros = __builtin_clzll(word)) + 1 + rice <= left; i++) {
        samples[i] = flac_unfold((word >> (63 - zeros - rice)) + ((uint64_t)(zeros - 1) << rice));
        word = word << (zeros + 1 + rice) | 1;
        left -= zeros + 1 + rice;
      }
      in->at += 57 - left;
      if (i > first) continue;
      const uint64_t high = flac_unary(in) << rice;
      samples[i++] = flac_unfold(high | flac_unsigned(in, rice));
    }
  }
  return 1;
}

INLINE void flac_predict(uint64_t *samples, ptrdiff_t count, const int64_t *weights, int shift, const int order) {
  uint64_t last = samples[order - 1];
  for (ptrdiff_t i = order; i < count; i++) {
    uint64_t sum = 0;
    for (int j = order - 1; j > 0; j--) {
      sum += weights[j] * samples[i - 1 - j];
#ifndef __wasm__
      __asm__("" : "+r"(sum)); // stays scalar: a vector load would wait for the samples just stored
#endif
    }
    samples[i] = last = samples[i] + ((int64_t)(sum + weights[0] * last) >> shift);
  }
}

INLINE int flac_subframe(FlacBits *in, uint64_t *samples, ptrdiff_t count, int bits) {
  static const int8_t fixed[5][4] = {{0}, {1}, {2, -1}, {3, -3, 1}, {4, -6, 4, -1}};
  const int type = flac_unsigned(in, 7);
  const uint64_t wasted = flac_unsigned(in, 1) ? flac_unary(in) + 1 : 0;
  if (wasted >= (uint64_t)bits) return 0;
  bits -= wasted;
  if (type <= 1) { // constant or verbatim
    for (ptrdiff_t i = 0; i < count; i++) samples[i] = type == 0 && i > 0 ? samples[0] : (uint64_t)flac_signed(in, bits);
  } else {
    const int linear = type >= 32 && type < 64, order = linear ? type - 31 : type - 8;
    if (order < 0 || order > (linear ? 32 : 4) || order > count) return 0;
    for (int i = 0; i < order; i++) samples[i] = flac_signed(in, bits);
    const int precision = linear ? flac_unsigned(in, 4) + 1 : 0;
    const int shift = linear ? flac_signed(in, 5) : 0;
    int64_t weights[32];
    for (int j = 0; j < order; j++) weights[j] = linear ? flac_signed(in, precision) : fixed[order][j];
    if (precision == 16 || shift < 0 || !flac_residual(in, samples, count, order)) return 0;
    switch (order) { // a constant order unrolls
#define FLAC_ORDER(n) \
  case n: flac_predict(samples, count, weights, shift, n); break;
      FLAC_ORDER(1) FLAC_ORDER(2) FLAC_ORDER(3) FLAC_ORDER(4) FLAC_ORDER(5) FLAC_ORDER(6)
      FLAC_ORDER(7) FLAC_ORDER(8) FLAC_ORDER(9) FLAC_ORDER(10) FLAC_ORDER(11) FLAC_ORDER(12)
      case 0: break;
      default: flac_predict(samples, count, weights, shift, order);
    }
  }
  if (wasted)
    for (ptrdiff_t i = 0; i < count; i++) samples[i] <<= wasted;
  return 1;
}

// Whether the CRC-16 polynomial, (x + 1)(x^15 + x + 1), divides the bytes.
static int flac_checksum_holds(const uint8_t *bytes, ptrdiff_t size) {
  // Modulo x^15 + x + 1, x^60 is x^4 + 1, which takes seven bytes a step. Zeros after the last change nothing.
  uint64_t parity = 0, rest = 0;
  for (FlacBits in = {bytes, size, 0}; in.at < 8 * in.size; in.at += 56) {
    const uint64_t word = flac_peek(&in) >> 8, high = rest >> 4;
    rest = ((rest & 15) << 56 | word) ^ high ^ high << 4;
    parity ^= word;
  }
  for (uint64_t high; (high = rest >> 15);) rest = (rest & 0x7fff) ^ high ^ high << 1;
  return !rest && !__builtin_parityll(parity);
}

// Writes the channels one after another, at a full scale of 1. Returns the frame's size in bytes, 0 if it
// runs past `size`, or -1 if it is damaged.
static double flac_frame(Call *call) {
  enum { LEFT_SIDE = 8, SIDE_RIGHT, MID_SIDE };
  const ptrdiff_t size = take_size(call);
  const ptrdiff_t header_size = take_size(call);
  const ptrdiff_t count = take_size(call);
  const ptrdiff_t layout = take_size(call);
  const ptrdiff_t bits = take_size(call);
  require(call, count >= 1 && count <= 65536 && layout <= MID_SIDE && bits >= 1 && bits <= 32);
  const int channels = layout < LEFT_SIDE ? layout + 1 : 2;
  const uint8_t *bytes = INPUT(uint8_t, size);
  float *output = INOUT(float, channels * count);
  uint64_t *samples = SCRATCH(uint64_t, channels * count);

  FlacBits in = {bytes, size, 8 * (int64_t)header_size};
  for (int channel = 0; channel < channels; channel++) {
    const int is_side = layout >= LEFT_SIDE && channel == (layout != SIDE_RIGHT);
    if (!flac_subframe(&in, samples + channel * count, count, bits + is_side)) return in.at > 8 * in.size ? 0 : -1;
  }
  const int64_t frame_size = (in.at + 7) / 8 + 2;
  if (frame_size > size) return 0;
  if (!flac_checksum_holds(bytes, frame_size)) return -1;

  for (ptrdiff_t i = 0; layout >= LEFT_SIDE && i < count; i++) {
    uint64_t *left = samples + i, *right = left + count;
    if (layout == SIDE_RIGHT) *left += *right;
    if (layout == MID_SIDE) *left += (int64_t)(*right + 1) >> 1;
    if (layout != SIDE_RIGHT) *right = *left - *right;
  }
  const float scale = 1.0f / (1u << (bits - 1));
  for (ptrdiff_t i = 0; i < channels * count; i++) output[i] = (int32_t)samples[i] * scale;
  return frame_size;
}

#define FLAC_KERNELS(X) X(flac_frame)
