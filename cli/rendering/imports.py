"""Say what an import changed."""

from collections.abc import Sequence

from cli.rendering.terminal import counted, printable, say

Changes = Sequence[tuple[str, int, Sequence[str]]]
"""Each changed field, with the number of its papers and some of their ids."""


def print_changes(changes: Changes, number: int | None = None) -> None:
    """Print each changed field, and how to undo the import if its `number` is given."""
    for field, count, examples in changes:
        more = f" and {count - len(examples):,} more" if count > len(examples) else ""
        names = printable(", ".join(examples))
        print(f"Changed the {field} of {counted(count, 'stored paper')}: {names}{more}.")
    if changes and number:
        say(f"`kor-cite imports --undo {number}` takes this import back.")
