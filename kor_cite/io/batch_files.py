"""A DSpace batch edit as files: as many as its importer needs, and a list of the items left out."""

import csv
import io
import re
import zipfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from citegraph.errors import KorCiteError, OptionError
from citegraph.paper import visible
from citegraph.readers.base import Caveat, Problem
from citegraph.tags import displayed
from citegraph.writers.plain import one_line
from citegraph.writers.repositories.dspace import MAX_ITEMS, Batch, LeftOut
from kor_cite.io.output import replacing
from kor_cite.io.protection import is_protected, require_replaceable

_LEFT_OUT_HEADING = "These DSpace items were left out, because importing them is not safe."
# One field, in one language or several. An export has a title and a collection too.
_HEADER = re.compile(r"id,(dc[^,\[]*)(?:\[[^,]*\])?(?:,\1(?:\[[^,]*\])?)*")


def only_table(batch: Batch) -> str:
    """Return the batch for a stream, which can carry only one file."""
    first, *further = _tables(batch)
    if further:
        raise OptionError(
            f"{len(batch.rows):,} items gain subjects, and DSpace imports {MAX_ITEMS:,} at a time; "
            "name a file with `output`, and the further parts are written beside it"
        )
    return first


def batch_files(batch: Batch, output: Path) -> dict[Path, bytes]:
    """Return the content of each file. The first is `output`, and the others lie beside it."""
    files = {_part(output, number): text for number, text in enumerate(_tables(batch), 1)}
    if batch.left_out:
        files[_left_out_list(output)] = _left_out_text(batch.left_out)
    return {path: text.encode(errors="replace") for path, text in files.items()}


def write_batch(batch: Batch, output: Path, on_notice: Callable[[Problem], object]) -> None:
    """Replace no file until all are whole, and leave none of an earlier run beside them."""
    files = batch_files(batch, output)
    for path in files:
        require_replaceable(path)
        if path != output and path.exists() and not _is_ours(path):
            raise KorCiteError(f"{path} is in the way; move it, or name another `output`")
    with ExitStack() as stack:
        for path, content in files.items():
            stack.enter_context(replacing(path)).write_bytes(content)
    if len(batch.rows) > MAX_ITEMS:
        parts = [path.name for path in files if path != _left_out_list(output)]
        cause = f"DSpace imports {MAX_ITEMS:,} items at a time, so import each of these files"
        on_notice(Caveat(", ".join(parts), cause))
    if batch.left_out:
        cause = f"this file lists the items that were left out, {len(batch.left_out):,} in all"
        on_notice(Caveat(str(_left_out_list(output)), cause))
    for path in _files_beside(output):
        if path not in files and _is_ours(path):
            on_notice(Caveat(str(path), _discard(path)))


def zipped(files: dict[Path, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path.name, content)
    return packed.getvalue()


def _tables(batch: Batch) -> list[str]:
    """Return the batch as CSV, in parts that are small enough for DSpace to import.

    The cells are safe as they are. Our other tables' guards would be imported as text.
    """
    tables = []
    for start in range(0, max(len(batch.rows), 1), MAX_ITEMS):
        text = io.StringIO()
        csv.writer(text).writerows([batch.header, *batch.rows[start : start + MAX_ITEMS]])
        tables.append(text.getvalue())
    return tables


def _left_out_text(items: list[LeftOut]) -> str:
    entries = [
        f"Item: {one_line(item.id)}\nTitle: {one_line(displayed(item.title))}\n"
        f"Subjects to add: {'; '.join(item.subjects)}\n"
        f"Why: {item.cause.replace('`dspace_field`', 'the option for the DSpace field')}.\n"
        for item in items
    ]
    return visible("\n".join([f"{_LEFT_OUT_HEADING}\n", *entries]))


def _part(output: Path, number: int) -> Path:
    return output if number == 1 else output.with_stem(f"{output.stem}-part{number}")


def _left_out_list(output: Path) -> Path:
    return output.with_name(f"{output.stem}-left-out.txt")


def _files_beside(output: Path) -> list[Path]:
    """Return the further files that any run with this output can have written."""
    name = re.compile(rf"{re.escape(output.stem)}-part\d+{re.escape(output.suffix)}")
    parts = sorted(path for path in output.parent.glob("*-part*") if name.fullmatch(path.name))
    return [*parts, _left_out_list(output)]


def _discard(path: Path) -> str:
    """Remove a stale file, whose import would set items' subjects back, and say what was done."""
    if not is_protected(path):
        with suppress(OSError):
            path.unlink()
            return "this file was from an earlier run, and has been removed"
    return "this file is from an earlier run; do not use it"


def _is_ours(path: Path) -> bool:
    """Tell a file of an earlier run from a user's own, which merely has its name."""
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            first_line = file.readline(2000).strip()
    except OSError:
        return False
    is_table = _HEADER.fullmatch(first_line) is not None
    return is_table or first_line == _LEFT_OUT_HEADING
