"""Workbooks made in memory."""

import io
import zipfile

import openpyxl

SHEET = "xl/worksheets/sheet1.xml"
PARTY = [["Name", "Class", "Level", "HP"], ["Orla", "fighter", 5, 31], ["Wick", "thief", 6, 22]]


def workbook(rows=PARTY, change=None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    if change:
        change(book)
    book.save(file)
    return file.getvalue()


def rewritten(data, old, new, part=SHEET):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as copy:
        assert old in source.read(part)
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new) if name == part else source.read(name))
    return file.getvalue()
