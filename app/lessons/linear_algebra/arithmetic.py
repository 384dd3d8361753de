"""Editable matrices, and the working behind any cell of their sum or product."""

from functools import partial

import numpy as np

import core
from app.widgets import Choice, Figure, Html, Integer, Scene, Slider, View, fmt, h, updates
from app.widgets.matrix import LARGEST_SIDE, Lit, Matrix, brackets, matrix_row
from core import textbook
from core.checks import Array

OPERATIONS = {"AB": "AB", "BA": "BA", "A + B": "A + B", "cA": "cA"}
SQUARE, SWAP = [[1, 2], [3, 4]], [[0, 1], [1, 0]]


factor = partial(updates.factor, digits=4)


def example(A: Array, B: Array, c: float, operation: str, i: int, j: int) -> dict[str, float]:
    if operation == "AB":
        result = textbook.matrix_product(A, B)
    elif operation == "BA":
        result = textbook.matrix_product(B, A)
    elif operation == "A + B":
        result = textbook.matrix_sum(A, B)
    else:
        result = textbook.scalar_multiple(c, A)
    return {f"Row {i + 1}, column {j + 1}": result[i, j]}


class Arithmetic(Figure):
    title = "Rows times columns"
    hint = "Type in the matrices. Choose a cell of the result to see its working."
    code = (textbook.matrix_product, textbook.product_terms, textbook.matrix_sum, textbook.scalar_multiple)
    tries = (
        Scene("Shapes that don't fit", b=[[50], [20]]),
        Scene("Multiply by the identity", b=np.eye(3), column=1),
        Scene("AB swaps columns", a=SQUARE, b=SWAP),
        Scene("BA swaps rows", a=SQUARE, b=SWAP, operation="BA"),
        Scene("Add the zero matrix", a=SQUARE, b=np.zeros((2, 2)), operation="A + B"),
    )

    a = Matrix("A", [[1, 10, 2], [1, 15, 3], [1, 24, 3]])
    b = Matrix("B", [[50], [20], [5]])
    operation = Choice("Work out", "AB", OPERATIONS)
    c = Slider("Scalar c", 2, -5, 5, step=0.5)
    row = Integer("Row", 1, 0, LARGEST_SIDE - 1)
    column = Integer("Column", 0, 0, LARGEST_SIDE - 1)

    def draw(self, view: View) -> None:
        view.hidden = {"a", "b", "row", "column"} | (set() if self.operation == "cA" else {"c"})
        first, second = ("b", "a") if self.operation == "BA" else ("a", "b")
        left, right = getattr(self, first), getattr(self, second)
        is_product = self.operation in ("AB", "BA")
        sign = h("span", "×" if is_product else "+", class_="sign")
        try:
            if self.operation == "cA":
                result = textbook.scalar_multiple(self.c, left)
            else:
                result = (
                    textbook.matrix_product(left, right) if is_product else textbook.matrix_sum(left, right)
                )
        except core.InputError:
            view.above.append(
                matrix_row("Matrices", self._editor(view, first), sign, self._editor(view, second))
            )
            raise
        if is_product:  # Terms that cancel, as in 0.1 + 0.2 − 0.3, leave only rounding errors.
            result[np.abs(result) < 1e-14 * (np.abs(left) @ np.abs(right))] = 0
        i, j = min(self.row, len(result) - 1), min(self.column, result.shape[1] - 1)
        editors = [self._editor(view, first, lambda r, c: r == i and (is_product or c == j))]
        if self.operation == "cA":
            editors.insert(0, h("span", f"{fmt(self.c)} ×", class_="sign"))
            working = f"{fmt(self.c)} × {factor(left[i, j])}"
        else:
            editors += [sign, self._editor(view, second, lambda r, c: c == j and (is_product or r == i))]
            working = "" if is_product else f"{fmt(left[i, j], 4)} + {factor(right[i, j])}"
        if is_product:
            working = " + ".join(
                f"{factor(x)} × {factor(y)}" for x, y in zip(left[i], right[:, j], strict=True)
            )
            working += " = " + " + ".join(map(factor, textbook.product_terms(left, right, i, j)))
        name = f"{self.operation}, {len(result)} × {result.shape[1]}"
        cells = (
            (self._cell(view, r, c, value, (r, c) == (i, j)) for c, value in enumerate(line))
            for r, line in enumerate(result)
        )
        answer = brackets(name, cells, lambda r, c: (r, c) == (i, j))
        view.above.append(matrix_row("Matrices", editors, h("span", "=", class_="sign"), answer))
        view.formula(f"{working} = {fmt(result[i, j], 4)}")
        view.example(example, A=self.a, B=self.b, c=self.c, operation=self.operation, i=i, j=j)
        view.readout(f"Row {i + 1}, column {j + 1}", result[i, j], role="train")
        source = f"row {i + 1} of {first.upper()} times column {j + 1} of {second.upper()}, added up"
        source = source if is_product else "it uses only the entries in that same place"
        view.says = (
            f"The entry of {self.operation} in row {i + 1}, column {j + 1} is {fmt(result[i, j], 4)}: "
            f"{source}."
        )

    def _editor(self, view: View, name: str, lit: Lit | None = None) -> Html:
        value = getattr(self, name)
        return view.control(name, Matrix(name.upper(), value, lit), value, partial(setattr, self, name))

    def _cell(self, view: View, row: int, column: int, value: float, chosen: bool) -> Html:
        def choose() -> None:
            self.row, self.column = row, column

        text = fmt(value, 4)
        label = f"{text}, in row {row + 1}, column {column + 1}"
        return view.button(
            f"cell-{row}-{column}", text, choose, aria_label=label, aria_pressed=str(chosen).lower()
        )
