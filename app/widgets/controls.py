"""The `param` parameters that are a figure's state. Each also reads what is typed, and shows itself."""

from collections.abc import Mapping
from typing import Any, TypeVar

import param
from param.parameterized import instance_descriptor, resolve_ref

from app.widgets.html import Child, Html, h
from core import InputError

T = TypeVar("T")


class Control(param.Parameter[T]):
    """A parameter with a label. A subclass names its further attributes in `__slots__`."""

    label: str
    default: T

    def __init__(self, label: str, default: T, **attributes: Any) -> None:
        super().__init__(default=default, label=label, allow_refs=True, **attributes)

    @instance_descriptor  # type: ignore[untyped-decorator]
    def __set__(self, figure: Any, value: Any) -> None:
        """The value may also be a reference to follow, such as a Panel widget."""
        super().__set__(figure, value if resolve_ref(value) else self.load(value))

    def load(self, raw: Any) -> T:
        """Check a value from code or from a link. Raises InputError."""
        try:
            self._validate(raw)  # type: ignore[no-untyped-call]
        except ValueError:
            raise InputError(self.refusal(raw)) from None
        return raw

    def refusal(self, value: Any) -> str:
        """What to tell a beginner whose value param has refused."""
        return f"{self.label} can't be “{str(value)[:40]}”."

    def dump(self, value: T) -> Any:
        """The value as JSON data, which `load` reads back."""
        return value

    def receive(self, raw: Any, value: T) -> T:
        """The value after the page sends `raw`."""
        return self.load(raw)

    def render(self, name: str, value: T) -> Html:
        """The inputs. Each carries `data-send`, the name under which the page sends its value."""
        raise NotImplementedError

    def extremes(self) -> list[T]:
        """The values at the ends of this control's range."""
        return []


def button(name: str, label: Child, value: object = None, **attributes: object) -> Html:
    """A button that sends `value` under `name`."""
    return h("button", label, type="button", data_send=name, value=value, **attributes)


def text_box(name: str, value: str, **attributes: object) -> Html:
    """A box that sends its text on Enter or on leaving it."""
    return h(
        "input",
        type="text",
        data_send=name,
        value=value,
        autocomplete="off",
        spellcheck="false",
        **attributes,
    )


class Choice(Control[str], param.Selector[str]):
    """One of several options, given as {value: label}. A few short ones are all shown; more make a menu."""

    __slots__ = ["menu", "options"]

    def __init__(self, label: str, default: str, options: Mapping[str, str], menu: bool = False) -> None:
        super().__init__(label, None, objects=list(options), check_on_set=True, allow_None=False)  # type: ignore[arg-type]
        self.default = default  # unchecked: a menu for a value that is kept elsewhere has no use for one
        self.names = {text: value for value, text in options.items()}
        self.options, self.menu = options, menu

    def refusal(self, value: Any) -> str:
        return f"{self.label} has no option “{str(value)[:40]}”."

    def render(self, name: str, value: str) -> Html:
        items = self.options.items()
        if self.menu or len(items) > 4 or sum(len(label) + 3 for _, label in items) > 38:
            options = (h("option", label, value=key, selected=key == value) for key, label in items)
            return h("label", h("span", self.label), h("select", options, data_send=name), class_="menu")
        buttons = (button(name, label, key, aria_pressed=str(key == value).lower()) for key, label in items)
        return h("fieldset", h("legend", self.label), h("div", buttons), class_="choice")

    def extremes(self) -> list[str]:
        return list(self.options)


class Toggle(Control[bool], param.Boolean[bool]):
    """On or off."""

    def refusal(self, value: Any) -> str:
        return f"{self.label} must be true or false."

    def render(self, name: str, value: bool) -> Html:
        box = h("input", type="checkbox", data_send=name, checked=value)
        return h("label", box, h("span", self.label), class_="toggle")

    def extremes(self) -> list[bool]:
        return [False, True]


class Text(Control[str], param.String[str]):
    """A line of text."""

    __slots__ = ["longest", "placeholder"]

    def __init__(self, label: str, default: str, placeholder: str | None = None, longest: int = 2000) -> None:
        super().__init__(label, default, regex=rf"(?s)\A.{{0,{longest}}}\Z")
        self.placeholder, self.longest = placeholder, longest

    def refusal(self, value: Any) -> str:
        return f"{self.label} must be text of at most {self.longest:,} characters."

    def render(self, name: str, value: str) -> Html:
        return h(
            "label", h("span", self.label), text_box(name, value, placeholder=self.placeholder), class_="menu"
        )
