"""Whatever the tracker prints can be typed."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import names
from bot.names import spelled_out
from bot.table import roster
from bot.words import numbered

KINDS = ["Sahuagin", "Sahuagin guard", "Kuo-toa", "Man o' war", "Eel (weed)", "Type 2 demon"]


@given(st.sampled_from([*KINDS, "Squad 1"]), st.sets(st.integers(1, 130), min_size=1))
def test_a_shortened_list_spells_out_as_it_was_and_is_nobodys_name(kind, numbers):
    called = [f"{kind} {number}" for number in sorted(numbers)]
    everyone = {f"{kind} {number}": number for number in range(1, 200)}
    assert spelled_out(numbered(called)) == called
    assert names.find_whole_name(numbered(called), everyone) == (min(numbers) if len(called) == 1 else None)


@pytest.fixture
async def fourteen(ann, dm):
    await dm("/fight start")
    await dm("/fight add creature:Sahuagin count:14 hp:20")


async def wounded(table):
    return [number for number in range(1, 15) if await table.stored(f"Sahuagin {number}", "wounds")]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("1-4", [1, 2, 3, 4]), ("1-2", [1, 2]), ("1, 2", [1, 2]), ("1,4", [1, 4]), ("1 – 3", [1, 2, 3]), ("14", [14])],
)
async def test_two_numbers_are_never_run_together(fourteen, table, dm, typed, meant):
    await dm("/damage amount:1", on=f"Sahuagin {typed}")
    assert await wounded(table) == meant


async def test_what_is_not_one_name_or_a_range_is_refused(fourteen, ann, dm):
    for line in ("/attack target:Sahuagin 1-4", "/odds target:Sahuagin 1-4"):
        assert "Sahuagin 14" not in await ann.refused(line, "")
    await dm.refused(
        "/fight ready weapon:Fists character:Sahuagin 1-2", "is more than one. Name one of them, such as Sahuagin 1."
    )
    for typed in ("1 4", "1.4", "1-1-4", "13-15", "4-1"):
        await dm.refused(f"/damage amount:1 on:Sahuagin {typed}", "no character or foe called")
    await dm.refused("/damage amount:1 on:Sahuagin 1-9999", "at most 100 names")


async def test_a_range_of_characters_needs_no_fight(table, dm):
    for number in (1, 2, 3, 12):
        await dm(f"/character add name:Marine {number} thac0:20")
    assert "Marine 1, Marine 2 are in the rear" in await dm("/character position character:Marine 1-2 rank:rear")


async def test_a_range_brings_back_just_those_who_fled(fourteen, dm):
    await dm("/fight morale creature:Sahuagin", *[100] * 14)
    back = await dm("/fight add creature:Sahuagin 1-2")
    assert re.findall(r"Sahuagin (\d+), which fled", back.text) == ["1", "2"]


# Each option that takes several fighters, as a command that changes or names just those who were typed.
LINES = {
    ("damage", "on"): "/damage amount:1",
    ("heal", "on"): "/heal amount:1",
    ("save", "character"): "/save kind:poison",
    ("cast", "on"): "/cast spell:faerie fire level:99",
    ("effect add", "on"): "/effect add name:Curse",
    ("effect remove", "on"): "/effect remove name:Bless",
    ("attack", "character"): "/attack target:Garth",
    ("attack", "target"): "/attack character:Garth times:10",
    ("fight edit", "creature"): "/fight edit ac:-3",
    ("fight morale", "creature"): "/fight morale bonus:-50",
    ("fight remove", "name"): "/fight remove",
}


def printed_rows(board):
    return [re.sub(r"▶ | ✓| · .*|\\", "", row) for row in re.findall(r"(?m)^`? ?-?\d+`? (.+)$", board)]


@pytest.mark.parametrize("seed", range(3))
async def test_every_row_of_the_tracker_means_its_fighters_in_every_option(table, ann, dm, monkeypatch, seed):
    chance, found, find = random.Random(seed), [], roster.find_several
    await dm("/character edit character:Garth hp:9000")
    await dm("/fight start")
    rows = [["Garth"]]
    for kind in KINDS[2 * seed : 2 * seed + 2]:
        await dm("/fight add count:14 ac:5 hp:900 thac0:20 damage:1 style:superior", creature=kind)
        # A short run from 1 is what can be mistaken for 12, 13 or 14.
        run = chance.randint(2, 4)
        hurt = [*range(1, run + 1), *(chance.sample(range(6, 15), 3) if len(rows) > 1 else ())]
        await dm("/damage amount:5", on=kind)
        await dm("/damage amount:700", on=", ".join(f"{kind} {number}" for number in hurt))
        rows += [[f"{kind} {n}" for n in range(1, 15) if (n in hurt) == is_hurt] for is_hurt in (True, False)]
    await dm("/effect add name:Bless on:foes")
    printed = printed_rows(table.board)
    assert len(printed) == len(rows)

    def spy(*arguments, **options):
        found.append([who.name for who in find(*arguments, **options)])
        return find(*arguments, **options)

    monkeypatch.setattr(roster, "find_several", spy)
    for meant in rows[1:]:
        (row,) = (row for row in printed if re.match(rf"{re.escape(meant[0])}\b", row))
        for (_, option), line in LINES.items():
            found.clear()
            before = await table.dump()
            answer = await dm(line, **{option: row})
            assert meant in found and await table.dump() != before, f"{line} {option}:{row}\n{answer}"
            await dm("/dm undo")
