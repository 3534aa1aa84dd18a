"""EM iterations of a diagonal GMM or of k-means. Only the iterations are timed, not the peers' set-up."""
import sys

import numpy as np
from safetensors.numpy import load_file
from serve import serve

kind, frames_path, start_path, iterations = sys.argv[1:4] + [int(sys.argv[4])]
frames = np.load(frames_path)
start = load_file(start_path)
BLOCK = 512  # the posteriors of a block stay in the L2 cache


def blocked_numpy():
    weights, means, variances = start["weights"], start["means"], start["variances"]
    dimensions = means.shape[1]
    moments = np.ones((BLOCK, 2 * dimensions + 1), np.float32)
    joint = np.empty((BLOCK, len(weights)), np.float32)
    for _ in range(iterations):
        constant = np.log(weights) - 0.5 * (np.log(2 * np.pi * variances) + means**2 / variances).sum(1)
        table = np.vstack([(means / variances).T, -0.5 / variances.T, constant]).astype(np.float32)
        sums = np.zeros(table.shape)
        for first in range(0, len(frames), BLOCK):
            block = frames[first : first + BLOCK]
            x, p = moments[: len(block)], joint[: len(block)]
            x[:, :dimensions] = block
            np.square(block, out=x[:, dimensions:-1])
            np.matmul(x, table, out=p)
            p -= p.max(1, keepdims=True)
            np.maximum(p, -60, out=p)  # denormals would slow the product
            np.exp(p, out=p)
            sums += (x / p.sum(1, keepdims=True)).T @ p
        counts = sums[-1]
        weights, means = counts / counts.sum(), (sums[:dimensions] / counts).T
        variances = (sums[dimensions:-1] / counts).T - means**2
    return means


def sklearn_gmm():
    from sklearn.mixture import GaussianMixture

    gmm = GaussianMixture(len(start["weights"]), covariance_type="diag", reg_covar=0)
    gmm.weights_, gmm.means_ = (start[name].astype(np.float32) for name in ("weights", "means"))
    gmm.precisions_cholesky_ = (start["variances"] ** -0.5).astype(np.float32)
    for _ in range(iterations):
        gmm._m_step(frames, gmm._e_step(frames)[1])
    return gmm.means_


def sklearn_kmeans():
    from sklearn.cluster._k_means_lloyd import lloyd_iter_chunked_dense

    centres = start["means"].astype(np.float32)
    ones, labels = np.ones(len(frames), np.float32), np.empty(len(frames), np.int32)
    counts, shifts = np.empty((2, len(centres)), np.float32)
    for _ in range(iterations):
        moved = np.empty_like(centres)
        lloyd_iter_chunked_dense(frames, ones, centres, moved, counts, labels, shifts, 1)
        centres = moved
    return centres


serve({"numpy": blocked_numpy, "sklearn": sklearn_gmm, "kmeans": sklearn_kmeans}[kind], np.ravel)
