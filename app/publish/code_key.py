"""What a newcomer needs beside a figure's code: the functions that it calls, and a key to its notation."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from core import textbook
from core.losses import Loss

Part = Callable[..., Any]

# A pattern that finds the notation in code or a docstring, the notation, and what it means.
NOTATION = [
    (r"\bN\b", "N", "The number of rows."),
    (r"\b[DH]\b", "H, D", "The features: a row for each example, and D columns. X has no column of ones."),
    (r"\([NDKdk]\b[^()]{0,4},[^()]{0,8}\)", "(N, d), (N,)", "Shapes: N rows of d inputs; N numbers."),
    (r"ŷ|y_hat", "ŷ, y_hat", "The predictions of the targets y."),
    (r"\bRSS\b", "RSS", "The residual sum of squares, Σ(y − ŷ)²."),
    (r"λ", "λ, lam", "How much the penalty on the weights counts."),
    (r"η", "η, eta", "The step size."),
    (r"‖", "‖w‖, ‖w‖₁", "The length √Σw², which is np.linalg.norm(w); and the sum of sizes Σ|w|."),
    (r"∇|gradient", "∇, gradient", "The slope along each weight."),
    (r"\bO\(", "O(…)", "How the work grows with the size of the data."),
    (r" @ ", "H @ w", "The matrix product. Of two vectors, it is the sum of their products."),
    (r"ᵀ|\.T\b", "Hᵀ, H.T", "The transpose, with rows and columns swapped."),
    (r"⁻¹", "A⁻¹", "The inverse: the matrix that undoes A."),
    (r"np\.log\(", "log, np.log", "The natural logarithm, which undoes exp."),
    (r"λI|np\.eye", "I, np.eye", "The identity matrix: ones down the diagonal, and zeros elsewhere."),
    (r"linalg\.solve", "np.linalg.solve(A, b)", "The w for which A @ w equals b."),
    (r"linalg\.qr", "np.linalg.qr(H)", "Splits H into Q, whose columns are at right angles, times R."),
    (r"np\.tanh", "np.tanh(x)", "A smooth step: −1 well below x = 0, and 1 well above it."),
    (r"lam_range", "path.lam_range(3)", "The least and the greatest λ of the stretch that keeps 3 features."),
    (r"axis=", "axis=0, axis=1", "One result for each column; one for each row."),
    (r"None\]", "x[:, None]", "The numbers x as a matrix with one column."),
    (r"\[:, 1:\]", "H[:, 1:]", "Every row, without the first column."),
    (r"\[\[\w\]\]", "X[[i]]", "Row i alone, as an array of one row."),
    (r"column_stack|vstack", "np.column_stack, np.vstack", "Put arrays side by side; one above another."),
    (r"np\.delete", "np.delete(rows, held)", "The rows that are left without those in held."),
    (r"ddof=1", "ddof=1", "Divide by one less than the count, as is usual for a sample."),
    (r"\[\w+ == ", "p[y == 1]", "The entries of p in the rows where y is 1."),
    (r"\byield\b", "yield", "Hands over one step and carries on. list(steps)[-1] is the last step."),
    (r"\bpartial\(", "partial(f, k=3)", "The function f with its argument k already given."),
    (
        r": (Array|Any)\b",
        "x: Array, -> float",
        "The types of an argument and of the result. Python skips them.",
    ),
]


def key_to(sources: Sequence[str], parts: Sequence[Part]) -> list[tuple[str, str]]:
    """The notation in these sources, and then a line on each name of `core` that the parts use unlisted."""
    text = "\n".join(sources)
    notation = [(written, meaning) for pattern, written, meaning in NOTATION if re.search(pattern, text)]
    used = dict.fromkeys(each for part in parts for each in _used_by(part))
    return notation + [(each.__name__, _summary(each)) for each in used if each not in parts]


def called_by(parts: Sequence[Part], is_shown: Callable[[Part], bool]) -> list[Part]:
    """The other textbook functions that these parts call, themselves or through each other."""
    found = list(parts)
    for part in found:  # The list grows as it is read.
        found += [each for each in _used_by(part) if _is_plain(each) and each not in found and is_shown(each)]
    return found[len(parts) :]


def source_of(part: Part) -> str:
    return textwrap.dedent(inspect.getsource(part))


@cache
def _used_by(part: Part) -> list[Part]:
    """The functions and classes of `core` that are named, as `name` or `module.name`, in a part's body."""
    (definition,) = ast.parse(source_of(part)).body
    assert isinstance(definition, ast.FunctionDef | ast.ClassDef)
    nodes = [node for step in definition.body for node in ast.walk(step)]
    own = {node.arg for node in ast.walk(definition) if isinstance(node, ast.arg)}
    own |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names = {name: value for name, value in vars(sys.modules[part.__module__]).items() if name not in own}
    used: list[Any] = []
    for node in nodes:
        match node:
            case ast.Name(name):
                used.append(names.get(name))
            case ast.Attribute(ast.Name(module), name) if inspect.ismodule(names.get(module)):
                found = getattr(names[module], name)
                # core.rmse is textbook.rmse with its input checked, and likewise the other losses.
                used.append(getattr(textbook, name, None) if isinstance(found, Loss) else found)
    defined = (each for each in used if inspect.isfunction(each) or inspect.isclass(each))
    return list(dict.fromkeys(each for each in defined if each.__module__.startswith("core.")))


def _is_plain(part: Part) -> bool:
    return inspect.isfunction(part) and getattr(textbook, part.__name__, None) is part


def _summary(part: Part) -> str:
    if part.__name__.startswith("check_"):
        return "Refuses bad input with a clear message, and otherwise hands it back."
    opening = (inspect.getdoc(part) or "").partition("\n\n")[0]
    sentence = re.split(r"(?<=\.) (?=[A-Z`])", " ".join(opening.split()))[0]
    return re.sub(r":$", ".", sentence.replace("`", ""))
