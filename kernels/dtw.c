#define DTW_KERNELS(X)
