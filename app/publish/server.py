"""Serves a folder to this computer alone."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class FileHandler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        # HTTP dates count whole seconds, and two builds can share one. Only assets change name with content.
        if "/assets/" not in self.path:
            del self.headers["If-Modified-Since"]
        super().do_GET()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Handler(FileHandler):
    # Windows takes types from its registry, where .js is often plain text.
    extensions_map = SimpleHTTPRequestHandler.extensions_map | {".js": "text/javascript"}

    def end_headers(self) -> None:
        self.send_header(
            "Cache-Control", "max-age=31536000, immutable" if "/assets/" in self.path else "no-cache"
        )
        super().end_headers()


class Server(ThreadingHTTPServer):
    request_queue_size = 64


def server(folder: Path, port: int, handler: type[SimpleHTTPRequestHandler] = Handler) -> Server:
    """Port 0 takes any free one."""
    return Server(("127.0.0.1", port), partial(handler, directory=str(folder)))
