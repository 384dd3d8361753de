"""What an embed's locks hold still. A setting can be reached by more ways than its own control."""

from app.workbench.project import SETTINGS, SOURCES, Project

_SPLIT = ("split", "test", "validation", "split_column", "seed", "folds", "shuffle", *SOURCES[1:])
_FIELDS = {name: (name,) for name in (*SETTINGS, "features", "data")} | {
    "step-data": ("data",),
    "step-features": ("target", "features", "filter"),
    "step-split": _SPLIT,
    "step-models": ("models",),
}


def changes_locked(before: Project, after: Project, locked: frozenset[str]) -> bool:
    """Whether this change touches what one of the named controls sets."""
    fields = {field for name in locked for field in _FIELDS.get(name, ())}
    if any(getattr(before, field) != getattr(after, field) for field in fields):
        return True
    if "upload" in locked and any(file.digest not in _digests(before) for file in after.uploads.values()):
        return True
    if len(after.models) < len(before.models) and after.data == before.data:
        return False  # one was removed
    return any(
        (old.values[name], old.tune == name) != (new.values.get(name), new.tune == name)
        for old, new in zip(before.models, after.models, strict=False)
        for name in locked & old.values.keys()
    )


def _digests(project: Project) -> set[str]:
    return {file.digest for file in project.uploads.values()}
