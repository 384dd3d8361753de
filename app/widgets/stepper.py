"""Play, pause, step, step back and a scrubber, for an algorithm's history."""

from app.widgets.html import Html, h
from app.widgets.sliders import Integer

END = 10**9


class Stepper(Integer):
    """Which step is shown, from 0. Read it with `view.step`, which also says how many there are.

    The value END stays on the last step however long the run is.
    """

    __slots__ = ["per_second"]

    def __init__(self, label: str = "Step", default: int = END, per_second: float = 4) -> None:
        super().__init__(label, default, 0, END)
        self.per_second = per_second

    def transport(self, name: str, step: int, last: int) -> Html:
        """The buttons and the scrubber, at `step` of `last`."""
        moves = {"back": "Step back", "play": "Play", "forward": "Step forward"}
        where = f"{step:,} of {last:,}"
        return h(
            "div",
            (
                h("button", type="button", data_move=move, aria_label=text, title=text)
                for move, text in moves.items()
            ),
            h(
                "input",
                type="range",
                data_send=name,
                min=0,
                max=last,
                value=step,
                aria_label=self.label,
                aria_valuetext=where,
            ),
            h("span", f"{self.label} {where}"),
            class_="stepper",
            data_per_second=self.per_second,
        )
