"""Least squares on many resamples of the same rows, without fitting any of them from scratch.

Write the features as Q, with QᵀQ = I, and let e be the whole fit's residuals. A resample that holds row i
c_i times moves the weights of Q's columns by

    δ = (Σ c_i q_i q_iᵀ)⁻¹ Σ c_i q_i e_i

Those sums, for every resample at once, are one product of the counts with the rows' own products. The matrix
to invert is close to I, so no digits are lost, unless the resample lacks the rows that settle some weight.
"""

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Mask
from core.jobs import Job, mapping
from core.linalg import WORK_PER_STEP, chunks, lengths, times_transposed

CELLS = 250_000  # in a piece of the counts, or of the products
SMALLEST_PIVOT = 1e-2


def shifting(Q: Array, residuals: Array, counts: NDArray[np.uint8]) -> Job[tuple[Array, Mask]]:
    """δ, (B, p), for the counts, (B, N), and which resamples it can be trusted for, (B,). Costs O(BNp²)."""
    (B, N), p = counts.shape, Q.shape[1]
    scale = float(lengths(residuals[:, None])[0]) or 1.0
    first, second = np.triu_indices(p, m=p + 1)
    sums = np.zeros((B, len(first)))
    step = max(min(CELLS // max(B, len(first)), WORK_PER_STEP // max(sums.size, 1)), 16)

    def add(rows: slice) -> None:
        nonlocal sums
        columns = np.vstack([Q[rows].T, residuals[rows] / scale])
        sums += times_transposed(counts[:, rows].astype(float), columns[first] * columns[second])

    yield from mapping(chunks(0, N, step), add)
    places = np.empty((p + 1, p + 1), dtype=np.intp)
    places[first, second] = places[second, first] = np.arange(len(first))
    G, target = sums[:, places[:p, :p]], sums[:, places[:p, p]]
    pivots = np.linalg.cholesky(G + 1e-10 * np.eye(p)).diagonal(axis1=1, axis2=2)
    sound = np.asarray((pivots > SMALLEST_PIVOT).all(axis=1))
    G[~sound] = np.eye(p)
    return np.linalg.solve(G, target[:, :, None])[:, :, 0] * scale, sound
