"""Builds the site and serves it as a plain web server would."""

import threading
from contextlib import contextmanager

from app.publish.cli import main
from app.publish.server import FileHandler, server


class Plain(FileHandler):
    """A host that says nothing about caching."""


def listener(heard):
    """A handler that adds each path that it is asked for to the list."""

    class Listener(Plain):
        def do_GET(self):
            heard.append(self.path)
            super().do_GET()

    return Listener


def built_site(folder, *arguments):
    main(["build", *map(str, arguments), "--out", str(folder)])
    return folder


@contextmanager
def serve(folder, handler=Plain):
    """Yields the server's origin."""
    with server(folder, 0, handler) as running:
        running.handle_error = lambda *args: None  # a tab that closes drops its connections
        threading.Thread(target=running.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{running.server_port}"
        finally:
            running.shutdown()
