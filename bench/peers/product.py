"""c += a b by OpenBLAS's gemm."""
import sys

import numpy as np
from scipy.linalg.blas import get_blas_funcs
from serve import serve

dtype, transposed = sys.argv[1], sys.argv[5]
rows, depth, cols, repeats = (int(sys.argv[i]) for i in (2, 3, 4, 6))


def filled(height, width, flipped):
    values = np.sin(np.arange(height * width) % 1009).astype(dtype)
    return values.reshape((width, height) if flipped else (height, width))


a, b = filled(rows, depth, transposed == "a"), filled(depth, cols, transposed == "b")
sums = filled(rows, cols, False)
gemm = get_blas_funcs("gemm", [a])


def work():
    # BLAS is column-major, so it is given the transposed problem, which copies nothing.
    for _ in range(repeats):
        gemm(1, b.T, a.T, 1, sums.T, trans_a=transposed == "b", trans_b=transposed == "a", overwrite_c=True)
    return sums


serve(work, lambda result: result.ravel()[::997])
