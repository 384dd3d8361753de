"""A project as one file: a ZIP archive of its state and the student's data."""

import io
import json
import zipfile
import zlib

from app.workbench.project import Project
from app.workbench.sources import Upload
from core import InputError, Job

VERSION = 1
SUFFIX = ".fitlab"
_LARGEST = 100 * 2**20
_CHUNK = 2**18


def writing(project: Project) -> Job[bytes]:
    files = {file.digest: file.content for file in project.uploads.values() if file.content is not None}
    total, done = sum(map(len, files.values())), 0
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr("project.json", json.dumps({"version": VERSION, "state": project.dump()}, indent=1))
        for digest, content in files.items():
            with archive.open(f"data/{digest}", "w") as member:
                for start in range(0, len(content), _CHUNK):
                    done += member.write(content[start : start + _CHUNK])
                    yield done / total
    return saved.getvalue()


def read(name: str, saved: bytes) -> Project:
    damaged = InputError(f"“{name}” is not a Fitlab project file, or it is damaged.")
    try:
        with zipfile.ZipFile(io.BytesIO(saved)) as archive:
            record = json.loads(_member(archive, "project.json"))
            if record["version"] != VERSION:
                raise InputError(f"“{name}” comes from a newer Fitlab than this site's.")
            project = Project.load(dict(record["state"]))
            for file in project.uploads.values():
                if f"data/{file.digest}" in archive.namelist():
                    content = _member(archive, f"data/{file.digest}")
                    if Upload.of(file.name, content).digest != file.digest:
                        raise damaged
                    project = project.with_content(file.digest, content)
            return project
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, RuntimeError, EOFError):
        raise damaged from None


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > _LARGEST:
        raise InputError("This project holds a file of over 100 MB, which is the limit.")
    return archive.read(name)
