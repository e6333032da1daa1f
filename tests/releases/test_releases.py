"""What each release wrote and offered must keep working. Never regenerate a release's folder."""

import dataclasses
import inspect
import json
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

import kor_cite
from cli.main import app
from kor_cite.service.app import create_app

RELEASES = sorted(Path(__file__).parent.glob("*.*.*"))


def interface(library):
    """Every public name, argument, flag and route, one a line."""
    lines = [f"method {name}" for name in kor_cite.METHODS]
    for name in kor_cite.__all__:
        public = getattr(kor_cite, name)
        members = {name: public}
        if inspect.isclass(public):
            members |= {f"{name}.{key}": one for key, one in vars(public).items() if key[0] != "_"}
        for label, member in members.items():
            lines.append(label)
            if (
                inspect.isfunction(member)
                or dataclasses.is_dataclass(member)
                or member is kor_cite.Library
            ):
                lines += [
                    f"{label}({argument})"
                    for argument in inspect.signature(member).parameters
                    if argument != "self"
                ]
    for name, command in get_command(app).commands.items():
        lines += [
            f"kor-cite {name} {flag}" for parameter in command.params for flag in parameter.opts
        ]
    for path, verbs in create_app(library).openapi()["paths"].items():
        for verb, operation in verbs.items():
            lines += [
                f"{verb} {path}",
                *(f"{verb} {path} {one['name']}" for one in operation.get("parameters", ())),
            ]
    return sorted(set(lines))


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_its_names_flags_and_routes_are_all_still_there(release, library):
    assert (
        set((release / "interface.txt").read_text().splitlines()) - set(interface(library)) == set()
    )


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_its_store_opens_whole(release, tmp_path):
    with kor_cite.Library(shutil.copy(release / "store.db", tmp_path), create=False) as library:
        exported = [
            json.loads(line) for line in (release / "export.jsonl").read_text().splitlines()
        ]
        assert list(library.papers()) == [kor_cite.paper_from_line(line) for line in exported]
        assert library.search("graph kernel")[0].id == "example-1"
        assert library.extract("example-1", method="hybrid").model == "store"


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
@pytest.mark.parametrize("method", ["boosted", "hybrid", "ceke"])
def test_its_model_file_ranks(release, method, examples):
    [found] = kor_cite.extract_batch(
        examples[:1], method=method, model=release / "models.model", top=3
    )
    assert found.model == "models.model"
    assert "graph kernel" in found.phrases
