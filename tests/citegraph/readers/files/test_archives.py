import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile

import pytest

from citegraph.errors import OptionError
from citegraph.readers import Problem, ReadOptions, read
from citegraph.readers.files import archives as unpacking


def lines(*numbers):
    return "".join(f'{{"title": "Paper {number}"}}\n' for number in numbers).encode()


def tar(**members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def run(given):
    items = list(read([io.BytesIO(given) if isinstance(given, bytes) else given]))
    numbers = [int(item[1].title.split()[1]) for item in items if not isinstance(item, Problem)]
    return numbers, [str(item) for item in items if isinstance(item, Problem)]


PACKED = {
    "gz": gzip.compress(lines(1)) + gzip.compress(lines(2)),
    "xz": lzma.compress(lines(1, 2)),
    "bz2": bz2.compress(lines(1, 2), 1),
    "zip": zipped(b=lines(2), a=lines(1), **{"__MACOSX/._a": b"\0"}),
    "tar": tar(a=lines(1), b=lines(2)),
    "nested": lzma.compress(tar(a=gzip.compress(lines(1)), b=zipped(c=zipped(d=lines(2))))),
}


@pytest.mark.parametrize("kind", PACKED)
def test_archives_are_told_by_content(kind, tmp_path):
    (tmp_path / "papers.txt").write_bytes(PACKED[kind])
    assert run(tmp_path) == run(PACKED[kind]) == ([1, 2], [])


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
def test_a_truncated_stream_gives_what_precedes_the_cut(compress):
    data = compress(lines(*range(3000)))
    numbers, [problem] = run(data[: len(data) // 2])
    assert len(numbers) > 500
    assert numbers == list(range(len(numbers)))
    assert "cut short" in problem


@pytest.mark.parametrize("length", [1024, 1100, 1540])
def test_a_truncated_tar_is_reported_wherever_the_cut_falls(length):
    numbers, [problem] = run(PACKED["tar"][:length])
    assert numbers == [1]
    assert "cut short" in problem


@pytest.mark.parametrize(
    "data", [PACKED["zip"][:-30], gzip.compress(PACKED["tar"])[:-8] + bytes(8)]
)
def test_a_missing_index_or_a_wrong_checksum_is_reported(data):
    [problem] = run(data)[1]
    assert "damaged" in problem


def test_a_problem_names_the_member_and_the_line():
    [problem] = run(zipped(inner=lines(1) + b"{}\n"))[1]
    assert problem == '<stream>/inner, line 2: a paper needs a "title", an "abstract" or a "body"'


def test_nesting_has_a_limit():
    data = lines(1)
    for _ in range(unpacking.MAX_ARCHIVE_DEPTH):
        data = gzip.compress(data)
    assert run(data) == ([1], [])
    assert run(gzip.compress(data)) == ([], ["<stream>: archives are nested more than 5 deep"])


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lambda data: zipped(a=data)])
def test_a_bomb_is_refused_before_any_of_it_is_parsed(pack, monkeypatch):
    monkeypatch.setattr(unpacking, "EXPANSION_ALLOWANCE", 2**20)
    numbers, [problem] = run(pack(lines(1) + b"\n" * 2**23))
    assert not numbers
    assert "expands to more than 200 times" in problem


def test_the_members_of_an_archive_share_one_allowance(monkeypatch):
    monkeypatch.setattr(unpacking, "EXPANSION_ALLOWANCE", 2**20)
    member = gzip.compress(lines(1) + b" " * 2**19)
    numbers, problems = run(lzma.compress(tar(**dict.fromkeys("abcdefgh", member))))
    assert numbers == [1, 1]
    assert "expands" in problems[0]


def test_a_folder_is_read_past_what_cannot_be(tmp_path):
    (tmp_path / "a").write_bytes(b"7z\xbc\xaf\x27\x1c")
    (tmp_path / "b").write_bytes(b"")
    (tmp_path / "c").symlink_to(tmp_path)
    (tmp_path / "d").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "e")
    (tmp_path / "f").write_bytes(lines(1))
    (tmp_path / ".hidden").write_bytes(lines(2))
    numbers, problems = run(tmp_path)
    assert numbers == [1]
    assert [problem.removeprefix(f"{tmp_path}/") for problem in problems] == [
        "a: 7z archives are not read; unpack it first",
        "b: it is empty",
        "d: no such file or directory",
        "e: not a regular file",
    ]


def test_an_unknown_format_name_is_refused_at_once():
    with pytest.raises(OptionError, match="paper-lines"):
        read([], ReadOptions(input_format="word"))
