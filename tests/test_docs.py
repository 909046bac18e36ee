import ast
import re
import tomllib
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import unquote, urlsplit

import pytest
import typer.main

from cleansheet.cli import build_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_scripts_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|\b(?:src|href)=")([^)"\s]+)', re.sub(r"`[^`]*`", "", prose(page)))
    dead = []
    for link in map(urlsplit, links):
        target = page.parent / unquote(link.path) if link.path else page
        if not link.scheme and not (
            target.exists() and (not link.fragment or link.fragment in anchors(target))
        ):
            dead.append(link.geturl())
    scripts = re.findall(r"\b(?:examples|benchmarks|scripts|tests)/[\w/]+\.py", page.read_text("utf-8"))
    assert dead + [script for script in scripts if not (ROOT / script).exists()] == []


def test_every_method_has_its_function_and_its_test():
    rows = re.findall(r"^\| .*", prose(ROOT / "docs/methods.md"), re.MULTILINE)[1:]
    assert rows
    for row in rows:
        function, file, test = re.search(r"`([\w.:]+)` \| \[(\w+)\]\((\S+)\) \|$", row).group(1, 3, 2)
        assert callable(resolve_name(f"cleansheet.{function}")), row
        module = ast.parse((ROOT / "docs" / file).read_text("utf-8"))
        assert f"test_{test}" in {getattr(node, "name", None) for node in module.body}, row


def test_the_table_of_commands_is_true():
    commands = typer.main.get_command(build_app()).commands
    flags = {name: {flag for one in commands[name].params for flag in one.opts} for name in commands}
    page = prose(ROOT / "docs/commands.md")
    rows = re.findall(r"^\| `cleansheet (\w+).*\|(.*)\|$", page, re.MULTILINE)
    assert {name: "yes" in json for name, json in rows} == {name: "--json" in flags[name] for name in flags}
    assert set(re.findall(r"--[a-z-]{2,}", page.replace("---", ""))) <= {"--help"}.union(*flags.values())


def test_the_table_of_layers_is_the_one_that_is_enforced():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    layers = [layer.split(" | ") for layer in settings["tool"]["importlinter"]["contracts"][0]["layers"]]
    table = prose(ROOT / "docs/architecture.md").split("## ")[1]
    assert [re.findall(r"\w+", cell) for cell in re.findall(r"^\| (`[^|]*)", table, re.MULTILINE)] == layers
