"""What each release offered, kept in Tests/Released/COMMIT as files of one fact a line.

With HEARTHCAST_RECORD_RELEASE=COMMIT, the facts of the build under test are first written as that release's.
"""

import os

from .processes import ROOT

RELEASED = ROOT / "Tests/Released"
JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}


def releases():
    folders = sorted(RELEASED.iterdir())
    assert folders, "no release is recorded"
    return folders


def read(release, name):
    return set((release / name).read_text().splitlines())


def record(name, facts):
    if commit := os.environ.get("HEARTHCAST_RECORD_RELEASE"):
        (RELEASED / commit).mkdir(parents=True, exist_ok=True)
        (RELEASED / commit / name).write_text("".join(f"{fact}\n" for fact in sorted(facts)))


def assert_kept(name, facts):
    """Every fact that a release has in its file of this name must be among `facts`. There may be more."""
    record(name, facts)
    for release in releases():
        promised = read(release, name)
        assert promised, f"{release.name}/{name} is empty"
        gone = sorted(promised - set(facts))
        assert not gone, f"Gone or changed since {release.name}:\n" + "\n".join(gone)


def shape(value, path):
    """The members of a JSON value and their types. A null shows only that its member is there."""
    yield path
    if value is not None:
        yield f"{path}: {JSON_TYPES[type(value)]}"
    if isinstance(value, dict):
        for name, member in value.items():
            yield from shape(member, f"{path}.{name}")
    if isinstance(value, list):
        for item in value:
            yield from shape(item, f"{path}[]")
