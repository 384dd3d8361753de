from pathlib import Path

import pytest

from app.publish import downloads
from app.publish.output import write_site
from app.publish.project import BuildError


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".fitlab-files.json")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_rebuild_removes_its_own_old_files_and_no_others(tmp_path):
    write_site({"index.html": b"1", "assets/old/a.js": b"a", "assets/b.js": b"b"}, tmp_path)
    theirs = {"CNAME": b"x", "assets/slides.pdf": b"y"}
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    write_site({"index.html": b"2", "assets/c.js": b"c"}, tmp_path)
    assert contents(tmp_path) == theirs | {"index.html": b"2", "assets/c.js": b"c"}
    assert not (tmp_path / "assets/old").exists()


def test_someone_elses_index_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(BuildError, match="did not write it"):
        write_site({"assets/a.js": b"a", "index.html": b"1"}, tmp_path)
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_a_download_that_fails_its_hash_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("FITLAB_CACHE", str(tmp_path))
    monkeypatch.setattr(
        downloads, "run", lambda command, purpose: Path(command[-1], "a.tgz").write_bytes(b"altered")
    )
    with pytest.raises(BuildError, match="pinned hash"):
        downloads.npm("example", "1.0.0", "0" * 64)
    assert contents(tmp_path) == {}
