"""Media that many tests want is made once in a run, in the folder that HEARTHCAST_FIXTURES names."""

import fcntl
import hashlib
import os
import shutil
from pathlib import Path


def made_once(path, recipe, write):
    """Puts at `path` the file or folder that `write(path)` makes. `recipe` is all that decides what that is."""
    if "HEARTHCAST_FIXTURES" not in os.environ:
        write(path)
        return path
    folder = Path(os.environ["HEARTHCAST_FIXTURES"]) / hashlib.sha256(repr(recipe).encode()).hexdigest()
    folder.mkdir(parents=True, exist_ok=True)
    kept, done = folder / f"kept{path.suffix}", folder / "done"
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            write(kept)
            done.touch()
    if kept.is_dir():
        shutil.copytree(kept, path, copy_function=shutil.copy, dirs_exist_ok=True)
    else:
        shutil.copy(kept, path)
    return path
