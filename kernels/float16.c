// IEEE 754 half precision to single. A subnormal half is converted as an integer, so no denormal arises.
typedef uint16_t vhalf __attribute__((vector_size(2 * LANES), aligned(1), may_alias));

INLINE vfloat load_halves(const uint8_t *at) {
  const vint bits = __builtin_convertvector(*(const vhalf *)at, vint), size = bits & 0x7fff;
  const int32_t bias = (127 - 15) << 23;
  // A second bias takes infinities and NaNs to the top exponent.
  const vfloat normal = (vfloat)((size << 13) + bias + ((size >= 0x7c00) & bias));
  const vfloat value = blend(size < 0x400, __builtin_convertvector(size, vfloat) * 0x1p-24f, normal);
  return (vfloat)((vint)value | ((bits >= 0x8000) & INT32_MIN));
}

static double widen_float16(Call *call) {
  const ptrdiff_t count = take_size(call);
  require(call, count >= LANES);
  const uint8_t *bytes = INPUT(uint8_t, 2.0 * count);
  float *values = OUTPUT(float, count);
  for (ptrdiff_t i = 0; i < count - LANES; i += LANES) store(values + i, load_halves(bytes + 2 * i));
  // The last vector may overlap the one before.
  store(values + count - LANES, load_halves(bytes + 2 * (count - LANES)));
  return 0;
}

#define FLOAT16_KERNELS(X) X(widen_float16)
