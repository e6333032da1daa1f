import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ["citegraph", "kor", "ceke", "storage", "kor_cite", "cli", "training"]
MODULES = [path for name in PACKAGES for path in (ROOT / name).rglob("*.py")]


def test_each_folder_says_what_lives_there():
    folders = {path.parent for path in MODULES} - {ROOT / "storage/migrations/versions"}
    openings = {folder: ast.parse((folder / "__init__.py").read_text()) for folder in folders}
    assert [folder for folder, code in openings.items() if not ast.get_docstring(code)] == []
