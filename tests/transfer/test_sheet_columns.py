import pytest


async def party_of(dm):
    return (await (await dm("/dm export")).files())["party.csv"]


async def test_several_classes_are_read_and_round_trip(table, dm):
    sheet = "Name,Class,Level,AC,HP\nBrin,Fighter/Thief,5/4,5,27\nOswin,F/MU,4/4,6,19\nTri,F/MU/T,4/4/5,6,19\n"
    await dm.press(await dm.upload(sheet), "Apply")
    assert "Fighter 5/Thief 4" in await dm("/status character:Brin")
    assert "Fighter 4/Magic-user 4" in await dm("/status character:Oswin")
    await dm("/character edit character:Brin attacks:3/2 saves:10/12/11/12/13 skill_damage:1")
    exported = await party_of(dm)
    assert b",1,0,'3/2,'10/12/11/12/13,,\r\n" in exported
    other, *_ = await table.another_server()
    await other.press(await other.upload(exported), "Apply")
    assert await party_of(other) == exported
    await dm.refused(dm.upload("name,level\nBrin,6"), "Which class is level 6?")


@pytest.mark.parametrize(
    ("column", "cell", "saying"),
    [
        ("attacks", "02-Mar", 'turned an attack rate into "02-Mar"'),
        ("attacks", "3/2/2026", "turned an attack rate"),
        ("attacks", "46083", "turned an attack rate"),
        ("saves", "10/12/2011", "turned the saves"),
        ("saves", "10/12/11/12", "five numbers"),
        ("level", "04-May", "turned the levels"),
        ("level", "about 5", "write a whole number"),
        ("level", "5/4/3", "is 3 levels"),
    ],
)
async def test_a_fault_is_named(dm, column, cell, saying):
    answer = await dm.refused(dm.upload(f"name,class,thac0,{column}\nBrin,F/T,15,{cell}"), saying)
    assert f"Row 2, column D ({column})" in answer


async def test_a_preview_has_no_words_for_unused_columns(table, dm):
    """Apply compares these words with those of a preview that an earlier release may have made."""
    preview = await dm.upload("name,class,level,thac0\nBrin,Fighter/Thief,5,16")
    assert "Brin (new)\nclass Fighter/Thief · level 5 · thac0 16\n" in preview
    assert await table.sql("SELECT shown FROM drafts") == [("New: Brin (class Fighter/Thief, level 5, thac0 16)",)]
