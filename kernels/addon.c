// The Node-API host of the kernels: it checks their arguments (see call.h) and maps files.
#define NAPI_VERSION 8
#include <node_api.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "call.h"

enum { MOST_ARGUMENTS = 24, MOST_SCRATCH = 12, KEPT_SCRATCH_BYTES = 16 << 20 };

// One for each thread. Scratch is kept between calls, because fresh pages cost more than a small kernel.
struct Call {
  napi_env env;
  napi_value arguments[MOST_ARGUMENTS];
  size_t given, taken, scratch_taken;
  void *scratch[MOST_SCRATCH];
  size_t scratch_bytes[MOST_SCRATCH];
  jmp_buf abandon;
};

void reject_call(Call *call) { _longjmp(call->abandon, 1); }

static napi_value next_argument(Call *call) {
  require(call, call->taken < call->given && call->taken < MOST_ARGUMENTS);
  return call->arguments[call->taken++];
}

double take_number(Call *call) {
  double value;
  require(call, napi_get_value_double(call->env, next_argument(call), &value) == napi_ok);
  return value;
}

void *take_array(Call *call, int type, int access, double length) {
  static const napi_typedarray_type types[] = {napi_float32_array, napi_float64_array, napi_int32_array,
                                               napi_uint8_array};
  static double empty;
  (void)access;
  napi_typedarray_type given;
  size_t count;
  void *data;
  require(call, napi_get_typedarray_info(call->env, next_argument(call), &given, &count, &data, 0, 0) == napi_ok);
  require(call, given == types[type] && length >= 0 && (double)count >= length);
  return count ? data : &empty;
}

static void release_scratch(Call *call, size_t above_bytes) {
  for (int slot = 0; slot < MOST_SCRATCH; slot++) {
    if (call->scratch_bytes[slot] <= above_bytes) continue;
    free(call->scratch[slot]);
    call->scratch[slot] = 0;
    call->scratch_bytes[slot] = 0;
  }
}

void *take_scratch(Call *call, double bytes) {
  require(call, call->scratch_taken < MOST_SCRATCH && bytes >= 0 && bytes < 0x1p33);
  const size_t slot = call->scratch_taken++, size = bytes < 1 ? 1 : (size_t)bytes;
#ifndef __SANITIZE_ADDRESS__ // the sanitizer needs exact sizes
  if (call->scratch_bytes[slot] >= size) return call->scratch[slot];
#endif
  void *block;
  require(call, posix_memalign(&block, 64, size) == 0);
  free(call->scratch[slot]);
  call->scratch_bytes[slot] = size;
  return call->scratch[slot] = block;
}

// Denormals cost a hundred cycles each, so they are flushed to zero while a kernel runs.
static uint64_t flush_denormals(void) {
  uint64_t flags = 0;
#if defined(__x86_64__)
  flags = _mm_getcsr();
  _mm_setcsr(flags | 0x8040);
#elif defined(__aarch64__)
  __asm__ volatile("mrs %0, fpcr" : "=r"(flags));
  __asm__ volatile("msr fpcr, %0" : : "r"(flags | 1 << 24));
#endif
  return flags;
}

static void restore_flags(__attribute__((unused)) uint64_t flags) {
#if defined(__x86_64__)
  _mm_setcsr(flags);
#elif defined(__aarch64__)
  __asm__ volatile("msr fpcr, %0" : : "r"(flags));
#endif
}

static napi_value run_kernel(napi_env env, napi_callback_info info) {
  void *data, *kernel;
  napi_get_instance_data(env, &data);
  Call *const call = data;
  call->env = env;
  call->given = MOST_ARGUMENTS;
  call->taken = call->scratch_taken = 0;
  napi_get_cb_info(env, info, &call->given, call->arguments, 0, &kernel);

  const uint64_t flags = flush_denormals();
  if (_setjmp(call->abandon)) {
    restore_flags(flags);
    char message[96];
    snprintf(message, sizeof message, "Kernel %s refused its arguments, at number %zu.",
             ((NamedKernel *)kernel)->name, call->taken);
    napi_throw_range_error(env, 0, message);
    return 0;
  }
  const double value = ((NamedKernel *)kernel)->run(call);
  restore_flags(flags);
  release_scratch(call, KEPT_SCRATCH_BYTES);
  napi_value result;
  napi_create_double(env, value, &result);
  return result;
}

static void unmap_file(__attribute__((unused)) napi_env env, void *data, void *bytes) { munmap(data, (size_t)bytes); }

// mapFile(descriptor, isShared): the whole file as an ArrayBuffer, or undefined. Writes stay private by default.
static napi_value map_file(napi_env env, napi_callback_info info) {
  size_t given = 2;
  napi_value arguments[2], buffer;
  int32_t descriptor;
  bool is_shared = false;
  struct stat file;
  napi_get_cb_info(env, info, &given, arguments, 0, 0);
  if (napi_get_value_int32(env, arguments[0], &descriptor) != napi_ok) return 0;
  napi_get_value_bool(env, arguments[1], &is_shared);
  // Node 20 has no view longer than 2^32 bytes.
  if (fstat(descriptor, &file) || file.st_size <= 0 || (double)file.st_size >= 0x1p32) return 0;
  const size_t bytes = file.st_size;
  void *data = mmap(0, bytes, PROT_READ | PROT_WRITE, is_shared ? MAP_SHARED : MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
  if (data == MAP_FAILED) return 0;
  if (napi_create_external_arraybuffer(env, data, bytes, unmap_file, (void *)bytes, &buffer) == napi_ok) return buffer;
  munmap(data, bytes);
  return 0;
}

// useHugePages(bytes): filling a large new array then takes a 512th of the page faults. NumPy does the same.
static napi_value use_huge_pages(__attribute__((unused)) napi_env env, __attribute__((unused)) napi_callback_info info) {
#ifdef MADV_HUGEPAGE
  const uintptr_t page = 2 << 20;
  size_t given = 1, bytes;
  napi_value argument;
  void *data;
  napi_get_cb_info(env, info, &given, &argument, 0, 0);
  // A length in elements never exceeds that in bytes, whatever the type.
  if (napi_get_typedarray_info(env, argument, 0, &bytes, &data, 0, 0) != napi_ok) return 0;
  const uintptr_t start = ((uintptr_t)data + page - 1) / page * page, end = ((uintptr_t)data + bytes) / page * page;
  if (end > start) madvise((void *)start, end - start, MADV_HUGEPAGE);
#endif
  return 0;
}

static void add_function(napi_env env, napi_value owner, const char *name, napi_callback run, const void *data) {
  napi_value function;
  napi_create_function(env, name, NAPI_AUTO_LENGTH, run, (void *)data, &function);
  napi_set_named_property(env, owner, name, function);
}

static void add_variant(napi_env env, napi_value exports, const char *name, const NamedKernel *kernels) {
  napi_value variant;
  napi_create_object(env, &variant);
  for (; kernels->name; kernels++) add_function(env, variant, kernels->name, run_kernel, kernels);
  napi_set_named_property(env, exports, name, variant);
}

static void free_call(__attribute__((unused)) napi_env env, void *call, __attribute__((unused)) void *hint) {
  release_scratch(call, 0);
  free(call);
}

extern const NamedKernel kernels_baseline[], kernels_avx2[], kernels_avx512[];

// Exports only the variants that this processor can run.
NAPI_MODULE_INIT() {
  Call *call = calloc(1, sizeof *call);
  if (!call) return exports;
  napi_set_instance_data(env, call, free_call, 0);
  add_function(env, exports, "mapFile", map_file, 0);
  add_function(env, exports, "useHugePages", use_huge_pages, 0);
  add_variant(env, exports, "baseline", kernels_baseline);
#ifdef __x86_64__
  // Every processor with BMI2 has LZCNT too.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) return exports;
  add_variant(env, exports, "avx2", kernels_avx2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
    add_variant(env, exports, "avx512", kernels_avx512);
#endif
  return exports;
}
