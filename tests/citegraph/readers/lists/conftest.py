import io

import openpyxl
import pytest

from citegraph.readers.base import Source


@pytest.fixture
def upload():
    """Makes a source with no suffix from text, bytes, or the rows of a workbook's sheets."""

    def make(content, *more_sheets):
        if isinstance(content, list):
            book, stream = openpyxl.Workbook(), io.BytesIO()
            for rows in (content, *more_sheets):
                sheet = book.create_sheet()
                for row in rows:
                    sheet.append(row)
            book.save(stream)
            content = stream.getvalue()
        data = content.encode() if isinstance(content, str) else content
        return Source("upload", lambda: io.BytesIO(data))

    return make
