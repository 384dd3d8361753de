import io
import sys
import zipfile

import pytest

from app.publish import cache, cli, downloads


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A course file in the current folder, and a build that publishes only the course's title."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "build", lambda course: {"index.html": course.title.encode()})
    (tmp_path / "course.toml").write_text('title = "Mine"')
    return tmp_path


def test_the_course_file_may_follow_a_bare_zip(course):
    cli.main(["build", "--out", "dist", "--zip", "course.toml"])
    assert (course / "dist/index.html").read_text() == "Mine"
    assert zipfile.ZipFile(course / "dist.zip").read("index.html") == b"Mine"


def test_a_refused_archive_leaves_the_folder_as_it_was(course):
    cli.main(["build", "course.toml", "--out", "dist"])
    (course / "notes.zip").write_bytes(b"someone's")
    with pytest.raises(SystemExit, match="did not write it"):
        cli.main(["build", "--out", "dist", "--zip", "notes.zip"])
    assert (course / "dist/index.html").read_text() == "Mine"


def test_output_may_be_piped_in_a_code_page(course, monkeypatch):
    piped = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(piped, "cp1252"))
    cli.main(["build", "course.toml", "--out", "λ"])
    assert piped.getvalue().startswith(b"The site is in")


def test_a_relative_cache_folder_is_made_absolute(course, monkeypatch):
    monkeypatch.setenv("FITLAB_CACHE", "rel")
    assert cache.folder() == course.resolve() / "rel"


@pytest.mark.skipif(sys.platform == "win32", reason="its stand-ins for npm are shell scripts")
def test_npm_cmd_is_preferred_to_the_script_beside_it(tmp_path, monkeypatch):
    for name in ("npm", "npm.cmd"):
        (tmp_path / name).write_text(f"#!/bin/sh\necho {name}")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert downloads.run(["npm"], "look") == b"npm.cmd\n"
