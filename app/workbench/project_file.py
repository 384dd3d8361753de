"""A project as one file: a ZIP archive of its state and the student's data."""

import io
import json
import zipfile
import zlib

from app.workbench.archive import zipping
from app.workbench.project import Project
from app.workbench.sources import Upload
from core import InputError, Job

VERSION = 1
SUFFIX = ".fitlab"
_LARGEST = 100 * 2**20


def writing(project: Project) -> Job[bytes]:
    record = json.dumps({"version": VERSION, "state": project.dump()}, indent=1)
    files = {
        f"data/{file.digest}": file.content for file in project.uploads.values() if file.content is not None
    }
    return zipping({"project.json": record.encode(), **files})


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
