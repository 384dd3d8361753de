"""Lets a figure declare param's own Number, Integer, Selector, Boolean and String as controls."""

from collections.abc import Mapping
from typing import Any

import param

from app.widgets.controls import Choice, Control, Text, Toggle
from app.widgets.html import Html
from app.widgets.sliders import Integer, Slider


def control_for(name: str, parameter: object) -> Control[Any] | None:
    """The control that shows a parameter. As in Panel, a negative precedence hides it."""
    if isinstance(parameter, Control):
        return parameter
    if not isinstance(parameter, param.Parameter) or parameter.constant or (parameter.precedence or 0) < 0:
        return None
    label, default = parameter.label or name.replace("_", " ").capitalize(), parameter.default
    if isinstance(parameter, param.ListSelector) or default is None:
        return None
    if isinstance(parameter, param.Selector):
        return _Named(label, default, parameter.get_range())
    if isinstance(parameter, param.Number):
        kind: Any = Integer if isinstance(parameter, param.Integer) else Slider
        control = kind(label, default, step=parameter.step)
        control.bounds, control.inclusive_bounds = parameter.bounds, parameter.inclusive_bounds
        control.softbounds = parameter.get_soft_bounds()  # type: ignore[no-untyped-call]
        return control
    if isinstance(parameter, param.Boolean):
        return Toggle(label, default)
    return Text(label, default) if isinstance(parameter, param.String) else None


class _Named(Control[Any]):
    """One of a Selector's objects. They need not be JSON data, so the page and links use their names."""

    __slots__ = ["menu", "objects"]

    def __init__(self, label: str, default: Any, objects: Mapping[str, Any]) -> None:
        super().__init__(label, default)
        self.objects, self.menu = objects, Choice(label, "", {name: name for name in objects})

    def load(self, raw: Any) -> Any:
        if not (isinstance(raw, str) and raw in self.objects) and raw in self.objects.values():
            return raw
        return self.objects[self.menu.load(raw)]

    def dump(self, value: Any) -> str:
        return next(name for name, each in self.objects.items() if each == value)

    def render(self, name: str, value: Any) -> Html:
        return self.menu.render(name, self.dump(value))

    def extremes(self) -> list[Any]:
        return list(self.objects.values())
