"""Parsing a formula into a tree. Nothing that a user types is ever run as Python."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from core.data.column import no_such_column, number_text
from core.errors import InputError

MAX_LENGTH = 2000
MAX_DEPTH = 100
MAX_STEPS = 200

# How tightly each operator holds its operands.
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_LOOSEST_FIRST: dict[int, Iterable[str]] = {1: ["or"], 2: ["and"], 4: COMPARISONS, 5: "+-", 6: "*/%", 8: "^"}
_BINDING = {operator: binding for binding, operators in _LOOSEST_FIRST.items() for operator in operators}
_PREFIX = {"not": 3, "-": 7, "+": 7}
_SPELLINGS = (
    {"**": "^", "×": "*", "·": "*", "÷": "/", "−": "-"}
    | {"=": "==", "≠": "!=", "<>": "!=", "≤": "<=", "≥": ">=", "=<": "<=", "=>": ">="}
    | {"&": "and", "&&": "and", "|": "or", "||": "or", "!": "not"}
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LETTER = rf"[^\W{_RAISED}]"
_YEAR = "[12][0-9]{3}"
_DAY = "[0-3]?[0-9]"
# 2015-03-31 and 31/03/2015 are dates, though they could be sums.
_DATE = "|".join(f"{_YEAR}{s}{_DAY}{s}{_DAY}|{_DAY}{s}{_DAY}{s}{_YEAR}" for s in ("-", "/", r"\."))
_TOKEN = rf"""(?x)
      (?P<date> (?:{_DATE}) (?:[T ][0-9]+:[0-9:]+)? (?![0-9.]) )
    | (?P<number> (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:[eE][-+]?[0-9]+)? )
    | (?P<raised> [{_RAISED}]+ )
    | (?P<word> {_LETTER}+ )
    | `(?P<column> (?:[^`]|``)* )`
    | (?P<text> "(?:[^"]|"")*" | '(?:[^']|'')*' | “[^”]*” | ‘[^’]*’ )
    | (?P<symbol> \*\* | [<>=!]= | =[<>] | <> | && | \|\| | [-+*/%^<>=(),×·÷−≠≤≥&|!] )
"""
_OTHER_LANGUAGES = {
    "in": "Write x == 1 or x == 2.",
    "between": "Write 1 <= x <= 5.",
    "is": "Write x == 1, or missing(x).",
}


@dataclass(frozen=True)
class Node:
    """A "number", "text" or "column" with its value, or a "call" of a function or operator on arguments."""

    kind: str
    value: Any
    arguments: tuple["Node", ...] = ()
    steps: int = 0

    def walk(self) -> Iterator["Node"]:
        yield self
        for argument in self.arguments:
            yield from argument.walk()


def quoted(name: str) -> str:
    """A column's name as it can be written in any formula."""
    plain = name.isascii() and name.isidentifier() and name.lower() not in ("and", "or", "not")
    return name if plain else "`" + name.replace("`", "``") + "`"


def written(node: Node, binding: int = 0) -> str:
    """A tree as a formula, for messages. It is in brackets if it holds less tightly than `binding`."""
    if node.kind == "number":
        return number_text(node.value)
    if node.kind == "text":
        return '"' + str(node.value).replace('"', '""') + '"'
    if node.kind == "column":
        return quoted(node.value)
    name, arguments = node.value, node.arguments
    if name in ("negative", "not"):
        own = _PREFIX["-" if name == "negative" else name]
        text = ("-" if name == "negative" else "not ") + written(arguments[0], own)
    elif name in _BINDING and len(arguments) == 2:
        own = _BINDING[name]
        left = written(arguments[0], own + (name == "^" or name in COMPARISONS))
        text = f"{left} {name} {written(arguments[1], own + 1)}"
    else:
        return f"{name}({', '.join(map(written, arguments))})"
    return f"({text})" if own < binding else text


def parse(text: str, columns: Collection[str]) -> Node:
    """The tree of a formula. Text that is exactly a column's name is that column, whatever it looks like."""
    if not isinstance(text, str):
        raise InputError(f"A feature is a column's name or a formula, written as text; {text!r} is neither.")
    if text in columns:
        return Node("column", text)
    if len(text) > MAX_LENGTH:
        raise InputError(f"A formula can have at most {MAX_LENGTH:,} characters.")
    if not text.strip():
        raise InputError("The formula is empty. Type one such as log(x) or a * b.")
    return _Parser(text, columns).whole()


class _Parser:
    """Precedence climbing: an expression takes the operators that bind more tightly than its caller does."""

    def __init__(self, text: str, columns: Collection[str]) -> None:
        self.text, self.columns = text, columns
        self.tokens = [*self.scan(), ("end", "")][::-1]

    def fail(self, problem: str) -> NoReturn:
        raise InputError(f"The formula “{self.text}” {problem}")

    def scan(self) -> Iterator[tuple[str, Any]]:
        """The tokens. A name with spaces or symbols needs no backticks if it starts with a letter."""
        text, at = self.text, 0
        names = sorted((name for name in self.columns if name in text), key=len, reverse=True)
        token, two_letters = re.compile(_TOKEN), re.compile(_LETTER * 2)
        while at < len(text):
            if text[at].isspace():
                at += 1
                continue
            match = token.match(text, at)
            if match is None:
                if text[at] in "`\"'“‘":
                    self.fail(f"opens a quotation with {text[at]} and never closes it.")
                self.fail(f"can't contain “{text[at]}”. Put an unusual column name in backticks: `name`.")
            kind = match.lastgroup or ""
            value, start, at = match[kind], at, match.end()
            if kind == "word":
                whole = (
                    n
                    for n in names
                    if text.startswith(n, start) and not two_letters.match(text, start + len(n) - 1)
                )
                name = next(whole, None)
                if name is not None and name != value:
                    yield "column", name
                    at = start + len(name)
                elif value.lower() in ("and", "or", "not"):
                    yield "symbol", value.lower()
                else:
                    yield "word", value
            elif kind == "raised":
                yield "symbol", "^"
                yield "number", "".join(str(_RAISED.index(digit)) for digit in value)
            elif kind == "date":
                yield "text", value
            elif kind == "text":
                yield kind, value[1:-1].replace(value[0] * 2, value[0])
            elif kind == "column":
                yield kind, value.replace("``", "`")
            else:
                yield kind, _SPELLINGS.get(value, value)

    def accept(self, symbol: str) -> bool:
        found = self.tokens[-1] == ("symbol", symbol)
        if found:
            self.tokens.pop()
        return found

    def unexpected(self) -> NoReturn:
        kind, value = self.tokens[-1]
        if kind == "end":
            self.fail("has a “(” that is never closed.")
        if (kind, value) == ("symbol", ")"):
            self.fail("has a “)” that was never opened.")
        if (kind, value) == ("symbol", ","):
            self.fail(
                "has a stray comma. Write numbers as 1234.5, with a point and no separators, "
                "and several choices as x == 1 or x == 2."
            )
        if kind == "word" and value.lower() in _OTHER_LANGUAGES:
            self.fail(f"can't use “{value}”. {_OTHER_LANGUAGES[value.lower()]}")
        self.fail(f"needs an operator such as * before “{value}”.")

    def whole(self) -> Node:
        node = self.expression(0, 0)
        if self.tokens[-1][0] != "end":
            self.unexpected()
        return node

    def call(self, name: str, *arguments: Node) -> Node:
        steps = 1 + sum(argument.steps for argument in arguments)
        if steps > MAX_STEPS:
            self.fail("has too many steps. Split it into several columns.")
        return Node("call", name, arguments, steps)

    def expression(self, binding: int, depth: int) -> Node:
        if depth > MAX_DEPTH:
            self.fail("is nested too deeply. Split it into several columns.")
        left = self.operand(depth + 1)
        compared = None
        while self.tokens[-1][0] == "symbol" and _BINDING.get(self.tokens[-1][1], 0) > binding:
            operator = self.tokens.pop()[1]
            if operator == "%" and self.tokens[-1][1] in ("", ")", "and", "or", *COMPARISONS, *"*/-+"):
                self.fail("uses %, which gives a remainder. Write 50% as 0.5.")
            # 2^3^2 is 2^(3^2), and every other operator groups from the left.
            right = self.expression(_BINDING[operator] - (operator == "^"), depth + 1)
            if compared is not None and operator in COMPARISONS:  # 1 < x < 5 means 1 < x and x < 5
                left = self.call("and", left, self.call(operator, compared, right))
            else:
                left = self.call(operator, left, right)
            compared = right if operator in COMPARISONS else None
        return left

    def operand(self, depth: int) -> Node:
        kind, value = self.tokens.pop()
        if kind == "number":
            return Node(kind, float(value))
        if kind == "text":
            return Node(kind, value)
        if kind == "word" and self.accept("("):
            arguments = [self.expression(0, depth)]
            while self.accept(","):
                arguments.append(self.expression(0, depth))
            if not self.accept(")"):
                self.unexpected()
            return self.call(value.lower(), *arguments)
        if kind in ("word", "column"):
            if value in self.columns:
                return Node("column", value)
            if kind == "word" and value in ("pi", "π"):
                return Node("number", math.pi)
            message = no_such_column(value, self.columns)
            if any(sign in self.text for sign in "=≠"):
                message += ' To compare with a category, put it in quotes: "text".'
            raise InputError(message)
        if value in _PREFIX:
            operand = self.expression(_PREFIX[value], depth)
            return operand if value == "+" else self.call("negative" if value == "-" else value, operand)
        if value == "(":
            node = self.expression(0, depth)
            if not self.accept(")"):
                self.unexpected()
            return node
        if value in COMPARISONS:
            self.fail(f"needs a number or a column before “{value}”, as in x > 1 and x < 5.")
        self.fail("ends too soon." if kind == "end" else f"needs a number or a column before “{value}”.")
