import csv
import io
import zipfile
from pathlib import Path

import pytest

from bot import limits

CLEAN = (Path(__file__).parents[1] / "fixtures/party.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(CLEAN)))
EXPORTED = CLEAN.replace("\n", "\r\n").encode("utf-8-sig")


def saved(rows=ROWS, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def with_cells(change):
    return [ROWS[0], *([change(cell) for cell in row] for row in ROWS[1:])]


async def party_of(dm):
    return (await (await dm("/dm export")).files())["party.csv"]


COPIES = {
    "clean": CLEAN.encode(),
    "BOM and CRLF": saved(encoding="utf-8-sig"),
    "CR alone": saved(lineterminator="\r"),
    "UTF-16 with tabs": saved(encoding="utf-16", delimiter="\t"),
    "UTF-16 unmarked": saved(encoding="utf-16-be"),
    "UTF-32": saved(encoding="utf-32"),
    "Windows-1252": saved(encoding="cp1252"),
    "in a code fence": f"```csv\n{CLEAN}```\n".encode(),
    "dashes for blanks": saved(with_cells(lambda cell: cell or "-")),
    "semicolons": saved(delimiter=";"),
    "sep= line": b"sep=;\r\n" + saved(delimiter=";"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "title row": saved([["Our party, by name", "", ""], [], *ROWS]),
    "empty rows": saved([ROWS[0], [""] * 15, ROWS[1], [], *ROWS[2:], [""] * 15]),
    "headings as typed": saved([[h.replace("_", " ").upper().replace("THAC0", "THACO") for h in ROWS[0]], *ROWS[1:]]),
    "11.0": saved(with_cells(lambda cell: f"{cell}.0" if cell.lstrip("-").isdigit() else cell)),
    "11,00": saved(with_cells(lambda cell: f"{cell},00" if cell.lstrip("-").isdigit() else cell), delimiter=";"),
    "padding and true minus": saved(with_cells(lambda cell: f" {cell.replace('-', '−')}\u00a0")),
    "columns in any order": saved([row[::-1] for row in ROWS]),
    "extra columns": saved([["", *row, "notes" if row is ROWS[0] else "Owes 5 gp,\nor so"] for row in ROWS]),
}


@pytest.mark.parametrize("copy", COPIES)
async def test_differently_saved_copies_give_the_same_party(dm, copy):
    await dm.press(await dm.upload(COPIES[copy]), "Apply")
    assert await party_of(dm) == EXPORTED


async def test_preview_apply_repeat_and_undo(table, ann, dm):
    original, before = await party_of(dm), await table.dump()
    preview = await dm.upload(CLEAN)
    assert preview.private and "swings 0 → 11" in preview and "Zoë (new)" in preview
    assert await table.dump() == before
    await table.restart(days=2)
    applied = await dm.press(preview, "Apply")
    assert not applied.private and await party_of(dm) == EXPORTED
    await dm.refused(dm.press(preview, "Apply"), "already been applied")
    await dm.refused(dm.upload(EXPORTED), "Nothing to change")
    assert "No longer in the party: Zoë (0 swings), D’Arcy" in await dm("/dm undo")
    assert await party_of(dm) == original
    assert "Garth" in await ann("/attack ac:3", 1)


async def test_apply_is_checked_against_the_party_as_it_now_is(ann, dm):
    preview = await dm.paste("Garth 11")
    await ann("/character retire character:Garth")
    await dm.refused(dm.press(preview, "Apply"), "The party has changed")


@pytest.mark.parametrize(
    "pasted",
    [
        *("Garth 11\nGuard 2 0", "Garth: 11", "garth, 11", "Garth\t11\t\nGuard 2\t0\t\n", "\n- Garth - 11 of 32\n\n"),
        *("Garth – 11", "Garth=11.0", "Name\tSwings\nGarth\t11", "Name Swings\nGarth 11", "Swings so far:\nGarth 11"),
    ],
)
async def test_a_pasted_tally(table, ann, dm, pasted):
    await dm("/character add name:Guard 2 thac0:20")
    await dm.press(await dm.paste(pasted), "Apply")
    assert await table.stored("Garth", "swings") == 11
    await dm.refused(dm.paste(pasted), "Nothing to change")


async def test_a_slip_is_named_by_its_line(ann, dm):
    refusal = await dm.refused(dm.paste("Garth 11\n\nGrath 4\nNemo 2"), "Nothing was imported")
    assert 'Line 3: There is no character called "Grath". Did you mean Garth?' in refusal and "Line 4" not in refusal


@pytest.mark.parametrize(
    ("data", "saying"),
    [
        (
            CLEAN.replace("18/76", "18-Jan"),
            'Row 2, column H (strength): the spreadsheet has turned an exceptional Strength into "18-Jan". Format',
        ),
        (CLEAN.replace("18/76", "18/01/2026"), "Row 2, column H (strength): the spreadsheet has turned"),
        (CLEAN.replace("<@400000000000000002>", "4E+17"), "Row 4, column B (player): the spreadsheet has rounded"),
        (CLEAN.replace(",44,", ",44.5,"), 'Row 4, column G (hp): "44.5" will not do'),
        (CLEAN.replace(",1200,", ",1.000,"), 'Row 5, column G (hp): "1.000" will not do'),
        (CLEAN.replace("Daikyu", "Spoon"), "Row 5, column M (weapons): There is no weapon"),
        (CLEAN.replace("1d8+1", "2d0"), "Row 4, column M (weapons): in"),
        (CLEAN.replace("Dagger,Garth", "Dagger,Nemo"), "Row 3, column N (henchman_of)"),
        (CLEAN.replace("Dagger,,11", "Dagger,Zoe,11"), "their own henchman"),
        (CLEAN.replace("samurai,7,14", "samurai,7,"), "Row 5, column C (class)"),
        (CLEAN.replace("Yoobiko", "ZOE"), "Row 5, column A (name): ZOE is already in row 3"),
        (CLEAN.replace("Yoobiko", ""), "Row 5, column A (name): it is empty"),
        (CLEAN.replace("Yoobiko", "Yoo, biko"), "Row 5: the row has more cells"),
        (CLEAN.replace("level,thac0", "thaco,thac0"), "(thac0): there are two"),
        ('name,thac0,notes\nA,20,"never closed\nB,20,\n', "quotation mark"),
        (CLEAN.replace("name,", "who,"), "Row 1 looks like the header, but has no name column"),
        (CLEAN.replace("Dagger,Garth", "Dagger,Gar"), "Row 3, column N (henchman_of)"),
        ('name,thac0,notes\nA,20,"big\nB,20,"ok"\n', "Row 2 runs on into the next"),
        (CLEAN.replace("1d8+1", "1d8, 1d6"), "has two of one figure"),
        ("\n" * 900_000, "at most 500 rows"),
        ("name,class\n" + "".join(f"Nemo{n},pirate\n" for n in range(40)), "The rest was not checked"),
        ("Garth -3", 'Line 1: "-3" will not do'),
        ("Garth\nMage 3", "Line 1"),
        ("who,what\nGarth,fighter", "a header with a name column"),
        (b"PK\x03\x04\x14\x00", "is damaged, or is not an .xlsx"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x81", "not"),
        ("\n\n", "nobody in that"),
        ("name,thac0\n" + "".join(f"N{n},20\n" for n in range(limits.IMPORT_ROWS + 1)), "at most 500 rows"),
        ("name,thac0\n" + "".join(f"N{n},20\n" for n in range(limits.CHARACTERS + 1)), "at most 200 characters"),
    ],
    ids=lambda value: repr(value)[:30],
)
async def test_a_fault_is_named_and_nothing_is_imported(dm, data, saying):
    await dm.refused(dm.upload(data), saying)


async def test_a_large_file_is_refused_before_it_is_fetched(dm, monkeypatch):
    monkeypatch.delattr("discord.Attachment.read")
    await dm.refused(dm.upload(b"x" * (limits.IMPORT_BYTES + 1)), "at most 1000 kB")


async def test_what_is_passed_over_is_said_and_blank_cells_change_nothing(table, ann, dm):
    preview = await dm.upload("Name,Player,HP,AC,Gold,\ngarth,Somebody,60,,12,7")
    assert (
        'Columns passed over: "Gold", F, which has no heading' in preview
        and "not a Discord id, and is passed over, in row 2" in preview
    )
    await dm.press(preview, "Apply")
    assert [await table.stored("Garth", field) for field in ("hp", "ac", "player")] == [60, 4, ann.id]


@pytest.mark.parametrize("name", ["=1+1", "+Eel", "-2", "@Bait", "007", "'Tis", "TRUE", "May 5", '"Red", the; Bold'])
async def test_names_stay_text_in_a_spreadsheet(table, dm, name):
    await dm("/character add thac0:20 ac:-2 strength:18/01 weapon:dagger", name=name)
    await dm("/attack ac:3 die:1 target:=2+2")
    await dm("/dm swings add:1 reason:=3+3", character=name)
    files = await (await dm("/dm export")).files()
    (row,), history = (
        list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
        for data in (files["party.csv"], files["history.csv"])
    )
    assert (row["name"], row["ac"], row["strength"]) == (f"'{name}", "-2", "'18/01")
    formulas = [cell for line in history for cell in line.values() if cell[:1] in tuple("=+-@")]
    assert formulas == [history[1]["total"]] == ["-6"]
    other_dm, *_ = await table.another_server()
    await other_dm.press(await other_dm.upload(files["party.csv"]), "Apply")
    assert (await other_dm("/status", character=name)).headline == name


async def test_the_history_has_a_row_for_each_strike(ann, dm):
    card = await ann("/attack ac:3 times:2", 11, 20, 3)
    await dm.press(card, "Undo")
    text = (await (await dm("/dm export")).files())["history.csv"].decode("utf-8-sig")
    assert text.splitlines()[0] == (
        "number,time,user,kind,summary,reason,voided_by,"
        "attacker,target,weapon,d20,modifiers,total,needed,hit,swing,damage"
    )
    columns = ("number", "kind", "voided_by", "d20", "hit", "swing", "damage")
    assert [",".join(row[column] for column in columns) for row in csv.DictReader(io.StringIO(text))] == [
        *("1,character,,,,,", "2,attack,3,11,0,1,0", "2,attack,3,20,1,1,4", "3,undo,,,,,")
    ]


async def test_a_history_too_large_to_upload_is_zipped(table, ann, dm):
    await ann("/attack ac:3 times:10")
    await table.repeat_at_once(260)
    whole = (await (await dm("/dm export")).files())["history.csv"]
    (small,) = await table.repeat_at_once(1, attachment_size_limit=100_000)
    archive = zipfile.ZipFile(io.BytesIO((await small.files())["history.csv.zip"]))
    assert archive.read("history.csv") == whole and whole.count(b"\n") == 2 + 2610


async def test_apply_never_makes_a_change_that_the_preview_did_not_show(table, ann, dm):
    await dm("/character add name:Dan thac0:20")
    preview = await dm.paste("Dan 2\nGarth 0")
    await ann("/attack ac:3", 11)
    await dm.refused(dm.press(preview, "Apply"), "changed since that preview")


async def test_a_name_that_ends_in_a_number_is_not_taken_for_a_tally(dm):
    for name in ("Guard", "Guard 2"):
        await dm(f"/character add name:{name} thac0:20")
    await dm.refused(dm.paste("Guard 2"), "is a whole name")
    assert "Guard\nswings 0 → 2" in await dm.paste("Guard: 2")
