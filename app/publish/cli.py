"""fitlab build and fitlab serve."""

import argparse
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from app.publish.build import build
from app.publish.course import Course
from app.publish.output import write_site
from app.publish.project import BuildError, say
from app.publish.server import server


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="fitlab", description="Build or serve the Fitlab site.")
    commands = parser.add_subparsers(dest="command", required=True)
    builder = commands.add_parser("build", help="write static files for any web server")
    builder.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
    serving = commands.add_parser("serve", help="build, then serve on localhost")
    serving.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")
    options = parser.parse_args(arguments)
    try:
        if options.command == "build":
            write_site(build(Course()), options.out)
            say(f"The site is in {options.out}")
        else:
            _serve(Course(), options.port)
    except (BuildError, OSError) as error:
        sys.exit(f"fitlab: {error}")


def _serve(course: Course, port: int) -> None:
    with tempfile.TemporaryDirectory(prefix="fitlab-") as folder:
        try:
            site = server(Path(folder), port)
        except (OSError, OverflowError) as error:
            raise BuildError(f"Port {port} can't be used ({error}). Choose another with --port.") from error
        with site, suppress(KeyboardInterrupt):
            write_site(build(course), Path(folder))
            say(f"Open http://localhost:{site.server_port}/ (Ctrl+C stops the server)")
            site.serve_forever()
