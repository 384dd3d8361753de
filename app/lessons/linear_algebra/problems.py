"""The numbers of the practice problems, drawn afresh for each try."""

import numpy as np

from app.assignments import Values
from core import textbook


def dot_product(rng: np.random.Generator) -> Values:
    u, v = rng.integers(1, 7, (1, 3)), rng.choice([-3, -2, 2, 3, 4, 5], (3, 1), replace=False)
    return {
        "u": u[0],
        "v": v[:, 0],
        "terms": textbook.product_terms(u, v, 0, 0),
        "totals": u.sum() * v.sum(),
        "answer": textbook.matrix_product(u, v)[0, 0],
    }


def product_entry(rng: np.random.Generator) -> Values:
    A, B = rng.integers(1, 8, (2, 2, 2))
    i, j = rng.permutation(2)
    return {
        "A": A.ravel(),
        "B": B.ravel(),
        "i": i + 1,
        "j": j + 1,
        "row": A[i],
        "column": B[:, j],
        "same_place": A[i, j] * B[i, j],
        "swapped": textbook.matrix_product(B, A)[i, j],
        "answer": textbook.matrix_product(A, B)[i, j],
    }


def inverse_entry(rng: np.random.Generator) -> Values:
    A = rng.integers(1, 8, (2, 2))
    determinant = round(textbook.determinant(A))
    if determinant not in (2, 4, 5, 10) or A[0, 0] == A[1, 1]:
        return None
    return {
        "A": A.ravel(),
        "determinant": determinant,
        "not_swapped": A[0, 0] / determinant,
        "not_divided": A[1, 1],
        "answer": round(textbook.inverse(A)[0, 0], 9),
    }
