// The one translation unit that is compiled for each variant, and the list of its kernels.
#include "call.h"
#include "simd.h"

#include "convolve.c"
#include "dtw.c"
#include "flac.c"
#include "float16.c"
#include "linear.c"
#include "mixture.c"
#include "resample.c"
#include "samples.c"
#include "spectrum.c"

#define KERNELS(X) \
  CONVOLVE_KERNELS(X) DTW_KERNELS(X) FLAC_KERNELS(X) FLOAT16_KERNELS(X) LINEAR_KERNELS(X) \
  MIXTURE_KERNELS(X) RESAMPLE_KERNELS(X) SAMPLES_KERNELS(X) SPECTRUM_KERNELS(X)

#ifdef __wasm__
#define EXPORT(name) \
  __attribute__((export_name(#name))) double export_##name(void) { return name(0); }
KERNELS(EXPORT)
#else
#define JOIN(a, b) a##b
#define TABLE(variant) JOIN(kernels_, variant)
#define ENTRY(name) {#name, name},
const NamedKernel TABLE(VARIANT)[] = {KERNELS(ENTRY){0, 0}};
#endif
