"""Answers the page from inside the worker. `site/python/client.js` is the other end."""

import gc
import json
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import core
from app.catalog import empty_caches, figure_class, import_all_of_core
from app.runtime.dispatcher import Dispatcher, Key, Message
from app.runtime.session import Session
from core import InputError

_SLICE = 0.03  # seconds of a long job between looks at the page's messages
_FIRST_DRAW = 3


class _Opened(NamedTuple):
    asked: Message
    session: Session
    reply: Message


def _asked(message: Message) -> Message:
    """What a message says about the figure to open."""
    return {name: value for name, value in message.items() if name not in ("kind", "id", "request")}


class Server(Dispatcher):
    def __init__(self, post: Callable[[str, bytes | None], object]) -> None:
        super().__init__()
        self._post = post
        self._actions |= {"state": self._state, "set": self._set, "warm": self._warm, "expect": self._expect}
        self._cold: list[Callable[[], object]] = [
            import_all_of_core,
            lambda: core.read_table(b"x,y\n1,2.5\n2,3.5\n3,1.5", encoding="utf-8", separator=","),
            lambda: core.Simulation().sample(10, 0),
        ]
        self._routes: set[str] = set()  # those that may have filled their caches
        self._expected: _Opened | None = None
        self._has_garbage = False  # the figures of a closed page, which refer to themselves
        gc.freeze()  # the libraries stay for good, so collections need not look through them

    def receive(self, text: str, data: bytes | None = None) -> None:
        """`data` is the content of a file that goes with an input."""
        message = json.loads(text)
        if data is not None:
            message["value"]["data"] = data
        self._act(message)

    def work(self) -> bool:
        """Give each running job one slice. True while any is left."""
        if self._has_garbage and self._sessions:  # the page is busy drawing its first figure
            self._collect()
        for key, session in list(self._sessions.items()):
            if session.figure.task is not None:
                self._answer(key, partial(self._advance, session))
        return any(session.figure.task for session in self._sessions.values())

    def _send(self, key: Key | None, text: str, data: bytes | None) -> None:
        self._post(text, data)

    def _expect(self, message: Message) -> Message:
        """Open a page's first figure while the browser lays the page out, for a mount that asks the same."""
        self._forget_expected()
        self._expected = self._open(message)
        return {}

    def _forget_expected(self) -> None:
        if self._expected:
            self._expected.session.close()
        self._expected = None

    def _mount(self, message: Message) -> Message:
        if self._expected and self._expected.asked == _asked(message):
            opened, self._expected = self._expected, None
        else:
            self._forget_expected()
            opened = self._open(message)
        self._sessions[message["id"]] = opened.session
        return opened.reply

    def _open(self, message: Message) -> _Opened:
        self._turn_to(message["figure"].partition("/")[0])
        kind = figure_class(message["figure"])
        figure = kind()
        refused = None
        try:
            if message.get("preset") is not None:
                figure.restore(message["preset"])
                figure.preset = message["preset"]
            if message.get("state") is not None:
                figure.restore(message["state"])
        except InputError as error:
            refused = str(error)
        figure.locked = frozenset(message.get("locked", ()))
        # The pre-rendered state is on show, so try to replace it with a finished one and not a progress bar.
        view = figure.settle(_FIRST_DRAW) if message.get("previewed") else figure.render()
        session = Session(figure, view)
        return _Opened(_asked(message), session, {"document": session.document(), "refused": refused})

    def _turn_to(self, route: str) -> None:
        """A page's first figure frees what other lessons have cached, since memory that grows stays grown."""
        if not self._sessions:
            for other in self._routes - {route, "workbench"}:
                empty_caches(other)
            self._routes.clear()
        self._routes.add(route)

    def _advance(self, session: Session) -> Message:
        return session.redraw(session.figure.render()) if session.figure.advance(_SLICE) else {}

    def _state(self, message: Message) -> Message:
        figure = self._sessions[message["id"]].figure
        if not message.get("files"):
            return {"state": figure.state()}
        state, size = figure.state_with_files(message["most"], preset_only=message["files"] == "preset")
        return {"state": state, "bytes": size}

    def _set(self, message: Message) -> Message:
        """Change some controls, as an earlier stage of the figure has them."""
        session = self._sessions[message["id"]]
        session.figure.restore(session.figure.state() | message["values"])
        return session.redraw(session.figure.render())

    def _warm(self, message: Message) -> Message:
        """Do one of the things that are slow only the first time, so that no lesson waits for it.

        While a job runs, the student is waiting for that.
        """
        if self._cold and not any(session.figure.task for session in self._sessions.values()):
            self._cold.pop()()
        return {"cold": len(self._cold)}

    def _unmount(self, message: Message) -> Message:
        """WebAssembly's memory never shrinks, so the workbench's data must go before the next page's comes.

        A lesson's figures are small, so `work` frees them once the next page has one to show.
        """
        is_large = message["id"] in self._sessions and self._sessions[message["id"]].figure.is_whole_page
        super()._unmount(message)
        self._has_garbage |= not self._sessions
        if is_large:
            self._collect()
        return {}

    def _collect(self) -> None:
        self._has_garbage = False
        gc.collect()
