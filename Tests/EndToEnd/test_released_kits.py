"""A package written against a release's RokuKit, UPnPKit or BeamKit still compiles.

The facts come from the symbol graphs of the built modules. They do not say which module defines a type, so a type that
a kit re-exports or has in a signature may move.
"""

import json
import re

import pytest
from harness.processes import BUILD, ROOT
from harness.released import assert_kept, releases

KITS = ["RokuKit", "UPnPKit", "BeamKit"]
# The compiler adds this to whatever is Sendable.
IMPLIED = "Swift.SendableMetatype"


class Modules:
    """The project's built modules, as a client outside the package sees them."""

    def __init__(self, home):
        self.home = home
        self.names = [path.stem for path in BUILD.glob("Modules/*.swiftmodule")]
        target = json.loads(home.run("swiftc", "-print-target-info").stdout)["target"]["triple"]
        # The tests of one run share a cache, and leave the build's alone.
        cache = home.folder.parent / "module-cache"
        self.flags = ["-target", target, "-I", BUILD / "Modules", "-module-cache-path", cache]
        for module_map in ROOT.glob("Sources/**/module.modulemap"):
            self.flags += ["-Xcc", f"-fmodule-map-file={module_map}"]

    def graph(self, module):
        """A module's public symbols, with those that it re-exports, and their relationships."""
        folder = self.home.folder / module
        folder.mkdir(exist_ok=True)
        self.home.run(
            *("swift-symbolgraph-extract", "-module-name", module, "-output-dir", folder, *self.flags),
            *("-minimum-access-level", "public", "-skip-synthesized-members"),
            f"-experimental-allowed-reexported-modules={','.join(self.names)}",
        )
        graphs = [json.loads(path.read_text()) for path in folder.iterdir()]
        symbols = {symbol["identifier"]["precise"]: symbol for graph in graphs for symbol in graph["symbols"]}
        return symbols, [relationship for graph in graphs for relationship in graph["relationships"]]

    def defining(self, identifier):
        """The project's module that a mangled name begins with, if any."""
        return next((name for name in self.names if identifier.startswith(f"s:{len(name)}{name}")), None)

    def api(self, kit):
        """A kit's graph, with every type of another of the project's modules that it leads to."""
        symbols, relationships = self.graph(kit)
        unread = list(symbols.values())
        while unread:
            for fragment in unread.pop()["declarationFragments"]:
                identifier = fragment.get("preciseIdentifier", "")
                if identifier in symbols or not (module := self.defining(identifier)):
                    continue
                others, their_relationships = self.graph(module)
                name = others[identifier]["pathComponents"][0]
                family = {key: symbol for key, symbol in others.items() if symbol["pathComponents"][0] == name}
                symbols |= family
                relationships += their_relationships
                unread += family.values()
        return symbols, relationships

    def declaration(self, symbol):
        """Its text, less the names of modules, and with a constant written as the getter that it is to a client."""
        text = "".join(fragment["spelling"] for fragment in symbol["declarationFragments"])
        text = re.sub(rf"\b({'|'.join(self.names)})\.", "", text)
        return re.sub(r"\blet (.*)", r"var \1 { get }", text)

    def facts(self, kit):
        symbols, relationships = self.api(kit)
        names = {identifier: ".".join(symbol["pathComponents"]) for identifier, symbol in symbols.items()}
        for identifier, symbol in symbols.items():
            name = names[identifier]
            text = self.declaration(symbol)
            # There are other ways to re-export a type. The clients show that it can be named.
            if text != f"typealias {name} = {name}":
                yield f"{name}: {text}"
        for relationship in relationships:
            if relationship["kind"] in ("conformsTo", "inheritsFrom") and relationship["source"] in names:
                target = names.get(relationship["target"]) or relationship["targetFallback"]
                if target != IMPLIED:
                    yield f"{names[relationship['source']]} is {target}"


@pytest.mark.parametrize("kit", KITS)
def test_declarations_and_conformances_are_kept(home, kit):
    assert_kept(f"{kit}.txt", set(Modules(home).facts(kit)))


@pytest.mark.parametrize("kit", KITS)
def test_a_client_that_imports_only_the_kit_can_use_the_types_that_it_re_exports(home, kit):
    flags = Modules(home).flags
    for release in releases():
        home.run("swiftc", "-typecheck", "-swift-version", 6, *flags, release / f"{kit}Client.swift")
