"""The source keeps to the layers that docs/contributing/architecture.md lists."""

import re
from fnmatch import fnmatch

import pytest
from harness.processes import ROOT

SOURCES = {
    folder.name: [file.read_text() for file in files]
    for folder in sorted((ROOT / "Sources").iterdir())
    if (files := list(folder.rglob("*.swift")))
}
PROTOCOLS = [name.removesuffix("Kit") for name in SOURCES if name.endswith("Kit")]


def documented_layers():
    """Each layer's patterns of module names, and the layers and modules that it may import."""
    table = (ROOT / "docs/contributing/architecture.md").read_text().partition("## Layers")[2].partition("\n## ")[0]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines() if line.startswith("|")]
    return {
        layer.lower(): (re.findall("`(.+?)`", modules), [word.strip(" `") for word in imports.split(",")])
        for layer, modules, imports in rows[2:]
    }


def layer_of(module):
    """The first that names it."""
    return next(
        name for name, (patterns, _) in documented_layers().items() if any(fnmatch(module, p) for p in patterns)
    )


def protocol_of(module):
    return next((name for name in PROTOCOLS if module.startswith(name)), None)


def imports_of(module):
    return {name for text in SOURCES[module] for name in re.findall(r"^(?:@\w+ )?import (\w+)", text, re.M)} & set(
        SOURCES
    )


@pytest.mark.parametrize("module", SOURCES)
def test_a_module_imports_only_what_its_layer_may(module):
    allowed = documented_layers()[layer_of(module)][1]
    assert {name for name in imports_of(module) if name not in allowed and layer_of(name) not in allowed} == set()
    if module != "Hub":
        assert {protocol_of(name) for name in imports_of(module)} <= {None, protocol_of(module)}
    assert sum(text.count("\n") for text in SOURCES[module]) <= 7000


@pytest.mark.parametrize("module", [name for name in SOURCES if layer_of(name) in ("core", "features")])
def test_the_core_and_the_features_name_no_protocol(module):
    code = re.sub(r'//.*|"(?:[^"\\\n]|\\.)*"', "", "\n".join(SOURCES[module]))
    names = "|".join([*PROTOCOLS, "Sonos", "OpenHome", "DIDL", "DLNA"])
    # The saved form of a track keeps the name that one of its members was released with.
    assert set(re.findall(rf"\w*(?:{names})\w*", code, re.I)) <= {"dlnaFeatures"}
