"""The manual's links lead somewhere, and its commands work."""

import re
import shutil
from functools import cache
from urllib.parse import unquote

import pytest
from harness.home import Home
from harness.manual import PAGES, Page, Reader, commands, make_library, words_of
from harness.processes import ROOT

SHELL = "sh", "sh recipes"
# `make test-install` runs the blocks of kind `sh root` on these pages.
ROOT_PAGES = "docs/install.md", "docs/network.md"


def targets(page):
    """Each link within the project, as itself, its file and its anchor."""
    for link in page.links:
        if not re.match(r"https?://", link):
            file, _, anchor = unquote(link).partition("#")
            yield link, (page.path.parent / file).resolve() if file else page.path, anchor


def test_links_lead_somewhere():
    broken = [
        f"{page}: {link}"
        for page in PAGES
        for link, file, anchor in targets(page)
        if not (file.is_relative_to(ROOT) and file.exists()) or (anchor and anchor not in Page(file).anchors)
    ]
    assert broken == []


def test_every_page_is_reached_from_the_readme():
    reached = [PAGES[0]]
    for page in reached:
        reached += {Page(file) for _, file, _ in targets(page)} & set(PAGES) - set(reached)
    assert [str(page) for page in PAGES if page not in reached] == []


def test_the_pages_that_the_source_names_exist(home):
    places = ".ci Examples/Sources Makefile Package.swift Plugins Sources Tests Web bench packaging scripts".split()
    found = home.run("grep", "-rIoE", r"\bdocs/[a-zA-Z/-]+\.md", *places, cwd=ROOT).stdout.splitlines()
    assert [line for line in found if not (ROOT / line.rpartition(":")[2]).exists()] == []


def test_no_block_escapes_the_tests():
    for page in PAGES:
        kinds = [*SHELL, "yaml", "swift", *["sh root"] * (str(page) in ROOT_PAGES)]
        assert [kind for kind, _ in page.blocks if kind not in kinds] == [], f"no test runs these blocks of {page}"
        assert not re.search(r"```|~~~|\n\n(    |\t)\S", page.prose), f"{page} has a block that is not fenced"


def test_swift_blocks_only_name_a_dependency():
    """`scripts/build-examples` builds against such a product. Any other Swift belongs in Examples."""
    manifest = (ROOT / "Examples/Package.swift").read_text()
    for line in (line for page in PAGES for kind, block in page.blocks if kind == "swift" for line in commands(block)):
        product = re.fullmatch(r'\.product\(name: ("\w+"), package: "hearthcast"\),', line)
        assert product[1] in manifest if product else line.startswith(("//", ".package(url: ")), line


def is_for_the_checkout(line):
    """Such a command builds, or makes a sealed network, and neither can be done from inside the tests."""
    return words_of(line)[:1] in (["make"], ["scripts/lan"])


def test_commands_for_the_checkout_name_what_exists(home):
    lines = {line for page in PAGES for kind, block in page.blocks if kind in SHELL for line in commands(block)}
    lines |= {span for page in PAGES for span in page.spans if re.match(r"(sudo )?(make|scripts/lan) ", span)}
    for words in map(words_of, filter(is_for_the_checkout, lines)):
        if words[0] == "make":
            home.run("make", "--dry-run", *words[1:], cwd=ROOT)
        for path in words:
            if re.match(r"(\.tools|Tests|bench|scripts)/", path):
                assert any(ROOT.glob(path.partition("::")[0])), words


def test_commands_within_sentences_name_what_exists(hearthcast):
    help_of = cache(lambda *words: hearthcast("--help", *words).stdout.partition("\nExamples:")[0])
    for page in PAGES:
        for span in page.spans:
            if found := re.match(r"hearthcast((?: [a-z][\w-]*)*)( |$)", span):
                words = found[1].split()
                text = help_of(*words)
                # Words that are no part of a command's name are its arguments.
                usage = re.search(r"Usage: hearthcast (.*) \[OPTIONS\]", text)[1]
                assert usage.split() == words or re.search(r"[A-Z\[|]", usage), f"{page}: {span}"
                for flag in re.findall(r" (--?[a-z][\w-]*)", span):
                    assert re.search(rf"^  (-\w, )?{flag}[ ,]", text, re.MULTILINE), f"{page}: {span}"


def steps(page):
    for kind, block in page.blocks:
        if kind in SHELL:
            yield from ((Reader.type, line) for line in commands(block) if not is_for_the_checkout(line))
        elif kind == "yaml":
            yield Reader.send_rest_commands, block


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return make_library(Home(tmp_path_factory.mktemp("library")))


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps(page))], ids=str)
def test_commands_work_in_the_order_of_their_page(home, library, page):
    shutil.copytree(library, home.folder, dirs_exist_ok=True)
    reader = Reader(home)
    for do, text in steps(page):
        do(reader, text)
    reader.leave()
