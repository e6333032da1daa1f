"""Verify the compressed streams of a PDF. pdfium silently shows what it can of a broken one."""

import re
import zlib

from citegraph.errors import InputError

MAX_INFLATED_SIZE = 512 * 2**20
DAMAGED = "the PDF is damaged or cut short; download it again"

_CHUNK = 2**14
# The end of a dictionary, the keyword, and a zlib header.
_DEFLATED_STREAM = re.compile(rb">>\s{0,9}stream\r?\n[\x48\x58\x68\x78].", re.S)


def check_streams(data: bytes) -> None:
    """Raise `InputError` if a compressed stream is damaged, or if they expand too far in all."""
    if b"/Encrypt" in data:  # its streams can only be checked once they are deciphered
        return
    allowance, position = MAX_INFLATED_SIZE, 0
    while stream := _DEFLATED_STREAM.search(data, position):
        before = data[max(position, stream.start() - 1000) : stream.start()]
        dictionary = before.rpartition(b" obj")[2]
        position = stream.end()
        if b"/FlateDecode" in dictionary and b"/Image" not in dictionary:
            position, size = _inflate(data, position, allowance)
            allowance -= size


def _inflate(data: bytes, position: int, allowance: int) -> tuple[int, int]:
    """Inflate the stream at `position`, and return where it ends and the size of its content."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    checksum = zlib.adler32(b"")
    size = 0
    while not inflater.eof:
        chunk = data[position : position + _CHUNK]
        if not chunk:
            raise InputError(DAMAGED)
        try:
            content = inflater.decompress(chunk)
        except zlib.error:
            raise InputError(DAMAGED) from None
        position += len(chunk) - len(inflater.unused_data)
        checksum = zlib.adler32(content, checksum)
        size += len(content)
        if size > allowance:
            raise InputError(f"the PDF expands past the limit of {MAX_INFLATED_SIZE // 2**20} MiB")
    # Some producers leave the checksum out.
    ending = data[position : position + 12]
    if not (ending.startswith(checksum.to_bytes(4)) or ending.lstrip().startswith(b"endstream")):
        raise InputError(DAMAGED)
    return position, size
