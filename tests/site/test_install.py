"""Fitlab works when it is installed away from the checkout."""

import subprocess
import sys

import pytest

from app.publish.project import PACKAGES


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("repository")
    git = [
        "git",
        "-c",
        "user.name=Fitlab",
        "-c",
        "user.email=tests@example.invalid",
        f"--work-tree={PACKAGES}",
    ]
    run("git", "init", "--quiet", cwd=folder)
    run(*git, "add", "--all", cwd=folder)
    run(*git, "commit", "--quiet", "--no-gpg-sign", "--message=Snapshot", cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_fits_and_builds_the_same_site(source, repository, site_folder, tmp_path):
    wanted = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", PACKAGES, cwd=tmp_path)
        wanted = next(tmp_path.glob("*.whl"))
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    python = tmp_path / "env/bin/python"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--quiet",
        "--no-compile",
        wanted,
        cwd=tmp_path,
    )
    assert run(python, "-c", "import core; print(len(core.load('houses')))", cwd=tmp_path).strip() == "21613"
    run(tmp_path / "env/bin/fitlab", "build", "--out", "site", cwd=tmp_path)
    for name in ("index.html", "licences.txt"):
        assert (tmp_path / "site" / name).read_bytes() == (site_folder / name).read_bytes()
