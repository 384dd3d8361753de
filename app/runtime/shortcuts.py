"""Spares Bokeh work that changes nothing here. `slim` imports this before any model is defined."""

from typing import Any

from bokeh.core.property.descriptors import PropertyDescriptor
from bokeh.model import Model

_model: Any = Model
_descriptor: Any = PropertyDescriptor
_works_it_out = _descriptor.has_unstable_default
_unstable: dict[tuple[object, type], bool] = {}


def _has_unstable_default(descriptor: object, model: object) -> bool:
    """The answer depends on the model's class alone, and is asked thousands of times for each figure."""
    key = descriptor, type(model)
    if key not in _unstable:
        _unstable[key] = _works_it_out(descriptor, model)
    return _unstable[key]


_descriptor.has_unstable_default = _has_unstable_default
# Each class lists its parameters for help(), which imports every model that they mention.
_model.parameters = classmethod(lambda model: [])
# Bokeh's own way to find that there is no theme raises an exception and catches it.
_model.themed_values = lambda model: vars(model).get("__themed_values__")
