"""The fitlab command."""

import argparse
import io
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from app.marking.server import mark
from app.publish.build import build
from app.publish.course import Course
from app.publish.course_file import read_course
from app.publish.new_course import new_course
from app.publish.output import check_archive, write_archive, write_site
from app.publish.project import BuildError, say
from app.publish.questions.safeguards import refuse_keys_in
from app.publish.rebuilding import rebuild_on_save, saved_files
from app.publish.scorm import one_lesson, scorm_package
from app.publish.server import server


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="fitlab", description="Build or serve the Fitlab site.")
    commands = parser.add_subparsers(dest="command", required=True)
    starting = commands.add_parser("new", help="write a starter course, with an assignment")
    starting.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    builder = commands.add_parser("build", help="write static files for any web server")
    builder.add_argument("--out", type=Path, metavar="DIR", help="the folder to write")
    builder.add_argument(
        "--zip", nargs="?", const="", metavar="FILE", help="write one archive to upload (default: DIR.zip)"
    )
    builder.add_argument("--scorm", type=Path, metavar="FILE", help="write a SCORM 1.2 package")
    builder.add_argument("--lesson", metavar="ROUTE", help="with --scorm, package this page alone")
    marking = commands.add_parser("mark", help="mark hand-ins, in a page on localhost")
    marking.add_argument("course", type=Path, metavar="COURSE", help="a course.toml")
    marking.add_argument("--port", type=int, default=0, metavar="N", help="default: any free one")
    marking.add_argument(
        "--seconds", type=float, default=20.0, metavar="N", help="for each coding answer (default: 20)"
    )
    marking.add_argument("--no-browser", action="store_true", help="print the address without opening it")
    serving = commands.add_parser("serve", help="build, serve on localhost, and rebuild on each save")
    serving.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")
    for command in (builder, serving):
        command.add_argument(
            "course", nargs="?", type=Path, metavar="COURSE", help="a course.toml; default: every lesson"
        )
    options = parser.parse_args(arguments)
    if options.command == "build":
        writes_site = options.out is not None or options.zip is not None
        if writes_site == (options.scorm is not None):
            builder.error("give --out DIR, --zip, or both; or else --scorm FILE")
        if writes_site and options.lesson:
            builder.error("--lesson goes with --scorm")
    if (
        options.command == "build"
        and options.course is None
        and (options.zip or "").lower().endswith(".toml")
    ):
        options.course, options.zip = Path(options.zip), ""  # a bare --zip stood before the course file
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Windows pipes text in a code page
    try:
        if options.command == "new":
            new_course(options.folder)
        elif options.command == "mark":
            mark(options.course, options.port, options.seconds, not options.no_browser)
        elif options.command == "build" and options.scorm:
            _package(_course(options.course), options.scorm, options.lesson)
        elif options.command == "build":
            _build(_course(options.course), options.out, options.zip)
        else:
            _serve(options.course, options.port)
    except (BuildError, OSError) as error:
        sys.exit(f"fitlab: {error}")


def _course(file: Path | None) -> Course:
    return read_course(file) if file else Course()


def _build(course: Course, out: Path | None, archive: str | None) -> None:
    path = None if archive is None else Path(archive or (f"{out.resolve()}.zip" if out else "fitlab.zip"))
    if path is not None:
        check_archive(path)  # so that a refusal leaves the folder as it was too
    if out is not None:
        refuse_keys_in(out, course.assignments.values())
    files = build(course)
    if out is not None:
        write_site(files, out)
        say(f"The site is in {out}")
    if path is not None:
        write_archive(files, path)
        say(f"The archive is {path}")


def _package(course: Course, path: Path, lesson: str | None) -> None:
    check_archive(path)
    if lesson:
        course = one_lesson(course, lesson)
    write_archive(scorm_package(build(course), course, lesson), path)
    say(f"The SCORM package is {path}")


def _serve(file: Path | None, port: int) -> None:
    course = _course(file)
    built_from = saved_files(file.parent) if file else {}
    with tempfile.TemporaryDirectory(prefix="fitlab-") as folder:
        try:
            site = server(Path(folder), port)
        except (OSError, OverflowError) as error:
            raise BuildError(f"Port {port} can't be used ({error}). Choose another with --port.") from error
        with site, suppress(KeyboardInterrupt):
            write_site(build(course), Path(folder))
            say(f"Open http://localhost:{site.server_port}/ (Ctrl+C stops the server)")
            if file:
                watching = (file, Path(folder), built_from, threading.Event())
                threading.Thread(target=rebuild_on_save, args=watching, daemon=True).start()
            site.serve_forever()
