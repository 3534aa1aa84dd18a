// How a kernel takes its arguments. It pulls them in order, stating the length that each array must
// have. The host (addon.c, or wasm-kernels.ts) checks each one and abandons the call if it is wrong,
// so a kernel never sees a short array. Indices read from an array are the kernel's to check.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct Call Call;
typedef double (*Kernel)(Call *);
typedef struct {
  const char *name;
  Kernel run;
} NamedKernel;

enum { F32, F64, I32, U8 };
enum { READ = 1, WRITE = 2 };

#ifdef __wasm__
#define HOST(name) __attribute__((import_module("host"), import_name(#name))) name
#else
#define HOST(name) name
#endif

double HOST(take_number)(Call *);
// Lengths are doubles so that a product of sizes cannot wrap around.
void *HOST(take_array)(Call *, int type, int access, double length);
// Uninitialised, 64-byte aligned, valid until the kernel returns.
void *HOST(take_scratch)(Call *, double bytes);
__attribute__((noreturn)) void HOST(reject_call)(Call *);

static inline void require(Call *call, int condition) {
  if (!condition) reject_call(call);
}

// A whole number from 0 to 2^30.
static inline ptrdiff_t take_size(Call *call) {
  const double value = take_number(call);
  require(call, value >= 0 && value <= (1 << 30) && value == (int32_t)value);
  return (ptrdiff_t)value;
}

// Elements that a strided matrix spans.
static inline double span(ptrdiff_t rows, ptrdiff_t cols, ptrdiff_t stride) {
  return rows && cols ? (double)(rows - 1) * stride + cols : 0;
}

#define TYPE_CODE(T) _Generic((T)0, float : F32, double : F64, int32_t : I32, uint8_t : U8)
#define INPUT(T, length) ((const T *)take_array(call, TYPE_CODE(T), READ, (length)))
// The kernel must write all `length` elements of an OUTPUT. One that it adds to, or fills in part, is an INOUT.
#define OUTPUT(T, length) ((T *)take_array(call, TYPE_CODE(T), WRITE, (length)))
#define INOUT(T, length) ((T *)take_array(call, TYPE_CODE(T), READ | WRITE, (length)))
#define SCRATCH(T, length) ((T *)take_scratch(call, (double)sizeof(T) * (length)))
