"""Makes Python import from the worktree what an editable install would import from the checkout."""
import importlib.machinery
import importlib.util
import os
import sys

with open(os.path.join(os.path.dirname(__file__), "directories"), "rb") as directories:
    CHECKOUT, WORKTREE = (os.path.join(os.fsdecode(path), "") for path in directories.read().split(b"\0"))
# An interpreter and its packages may lie in the checkout too.
PREFIXES = [os.path.join(os.path.realpath(prefix), "") for prefix in (sys.prefix, sys.base_prefix)]
KEPT = (WORKTREE, *(prefix for prefix in PREFIXES if prefix.startswith(CHECKOUT) and prefix != CHECKOUT))


def moved(path):
    real = os.path.join(os.path.realpath(path), "")
    if not os.path.isabs(path) or not real.startswith(CHECKOUT) or real.startswith(KEPT) or "site-packages" in real:
        return path
    return os.path.normpath(WORKTREE + real[len(CHECKOUT):])


class WorktreeFinder:
    """Some installers map each package to its directory with a finder of their own, and not with sys.path."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        for finder in sys.meta_path[sys.meta_path.index(cls) + 1:]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is None:
                continue
            if not spec.has_location or moved(spec.origin) == spec.origin:
                return spec
            if not os.path.exists(moved(spec.origin)):
                raise ModuleNotFoundError("No module named %r" % name, name=name)
            return importlib.util.spec_from_file_location(name, moved(spec.origin))
        return None


sys.path[:] = [moved(path) for path in sys.path if path != os.path.dirname(__file__)]
sys.meta_path.insert(0, WorktreeFinder)

# This file hides the system's own, if there is one.
hidden = importlib.machinery.PathFinder.find_spec("sitecustomize")
if hidden:
    hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
