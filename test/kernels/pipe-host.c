// Stands in for Node where there is none, as under qemu-user: it loads the real addon, gives it the few
// Node-API functions that it uses, and serves kernel calls over two pipes. piped-kernels.ts is the other end.
//   pipe-host ADDON REQUESTS REPLIES
#define NAPI_VERSION 8
#include <dlfcn.h>
#include <node_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER = -1, MOST_ARGUMENTS = 32, MOST_FUNCTIONS = 256, NAME_BYTES = 32, MESSAGE_BYTES = 128 };

// A number, or a typed array: `type` is a napi_typedarray_type, and `number` its length.
struct napi_value__ {
  double type, number, bytes;
  void *data, *original;
};

static struct { const char *name; napi_callback run; void *data; } functions[MOST_FUNCTIONS];
static struct { char name[NAME_BYTES]; double count; } request;
static struct { double value; char message[MESSAGE_BYTES]; } reply;
static struct napi_value__ arguments[MOST_ARGUMENTS];
static size_t function_count, called;
static void *instance;

napi_status napi_set_instance_data(node_api_basic_env env, void *data, napi_finalize finalise, void *hint) {
  instance = data;
  return napi_ok;
}
napi_status napi_get_instance_data(node_api_basic_env env, void **data) {
  *data = instance;
  return napi_ok;
}
napi_status napi_create_object(napi_env env, napi_value *result) { return napi_ok; }
napi_status napi_set_named_property(napi_env env, napi_value owner, const char *name, napi_value value) {
  return napi_ok;
}
napi_status napi_create_function(napi_env env, const char *name, size_t length, napi_callback run, void *data,
                                 napi_value *result) {
  functions[function_count].name = name;
  functions[function_count].run = run;
  functions[function_count++].data = data;
  return napi_ok;
}
napi_status napi_get_cb_info(napi_env env, napi_callback_info info, size_t *count, napi_value *values,
                             napi_value *self, void **data) {
  for (size_t i = 0; i < *count; i++) values[i] = &arguments[i];
  *count = request.count;
  *data = functions[called].data;
  return napi_ok;
}
napi_status napi_get_value_double(napi_env env, napi_value value, double *result) {
  *result = value->number;
  return value->type == NUMBER ? napi_ok : napi_number_expected;
}
napi_status napi_get_typedarray_info(napi_env env, napi_value value, napi_typedarray_type *type, size_t *length,
                                     void **data, napi_value *buffer, size_t *offset) {
  if (value->type == NUMBER) return napi_invalid_arg;
  *type = value->type;
  *length = value->number;
  *data = value->data;
  return napi_ok;
}
napi_status napi_create_double(napi_env env, double value, napi_value *result) {
  reply.value = value;
  return napi_ok;
}
napi_status napi_throw_range_error(napi_env env, const char *code, const char *message) {
  snprintf(reply.message, MESSAGE_BYTES, "%s", message);
  return napi_ok;
}

static void receive(FILE *requests, void *data, size_t bytes) {
  if (fread(data, 1, bytes, requests) != bytes) exit(0);
}

int main(int count, char **paths) {
  FILE *requests = fopen(paths[2], "rb"), *replies = fopen(paths[3], "wb");
  void *addon = dlopen(paths[1], RTLD_LAZY);
  if (!addon) return fprintf(stderr, "%s\n", dlerror()), 1;
  ((napi_addon_register_func)dlsym(addon, "napi_register_module_v1"))(0, 0);

  for (;;) {
    receive(requests, &request, sizeof request);
    napi_value end = arguments + (size_t)request.count;
    for (napi_value value = arguments; value < end; value++) {
      receive(requests, value, 3 * sizeof(double));
      receive(requests, value->data = malloc(value->bytes), value->bytes);
      value->original = memcpy(malloc(value->bytes), value->data, value->bytes);
    }
    for (called = 0; strcmp(functions[called].name, request.name);) called++;
    memset(&reply, 0, sizeof reply);
    functions[called].run(0, 0);
    fwrite(&reply, sizeof reply, 1, replies);
    // Only changed arrays go back, since an input may overlap an output.
    for (napi_value value = arguments; value < end; value++) {
      const int changed = memcmp(value->data, value->original, value->bytes) != 0;
      fputc(changed, replies);
      if (changed) fwrite(value->data, 1, value->bytes, replies);
      free(value->data);
      free(value->original);
    }
    fflush(replies);
  }
}
