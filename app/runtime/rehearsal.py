"""Does all that is slow only the first time, ahead of a snapshot of the figures' Python."""

import json

from app.runtime.server import Server
from app.workbench import Workbench


def rehearse() -> None:
    server = Server(_check)

    def send(kind: str, figure: str = "") -> None:
        server.receive(json.dumps({"kind": kind, "figure": figure, "id": 0, "request": 0}))
        while server.work():
            pass

    for name in ("home/opening", "workbench"):
        send("mount", name)
        figure = server._sessions[0].figure
        if isinstance(figure, Workbench):
            figure.cache.leave_to_next()
        send("unmount")
    while server._cold:
        send("warm")


def _check(text: str, data: bytes | None) -> None:
    reply = json.loads(text)
    if problem := reply.get("fault") or reply.get("missing"):
        raise RuntimeError(problem)
