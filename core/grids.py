"""The values of a parameter that are usually worth trying, and which of them make a simpler model."""

from typing import Any

import numpy as np

# +1 where a larger value gives a simpler, smoother model, and −1 where a smaller one does.
SIMPLER = {"lam": 1, "k": 1, "bandwidth": 1, "span": 1, "threshold": 1, "degree": -1, "size": -1}


def usual_values(name: str, rows: int, columns: int) -> list[Any]:
    """Increasing values that even half of these rows can support; none if `name` is unknown."""
    half = max(rows // 2, 1)
    match name:
        case "k":
            return sorted({round(k) for k in np.geomspace(1, min(half, 100), 24).tolist()})
        case "degree":
            return list(range(1, max(min((half - 1) // columns, 10 if columns == 1 else 4), 1) + 1))
        case "size":
            return list(range(1, min(columns, half) + 1))
        case "span":
            return [step / 10 for step in range(1, 11)]
        case "lam":
            return [10 ** (step / 2) for step in range(-6, 7)]
    return []
