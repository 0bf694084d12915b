"""Release c824b5f left a fight at a wreck in round 3. Its database and its campaign.json each carry on as it did.

Everything here is read from cards, so the stored values are free to change their shape.
"""

import logging
import re
from contextlib import asynccontextmanager

import pytest

from tests.released.kept import FIXTURES, exported, rows_of, snapshots, use_control
from tests.released.playing import (
    campaign_file,
    changes,
    import_campaign,
    lines_lost,
    open_channels,
    open_copy,
    play_step,
    standing,
)
from tests.table import Answer

RELEASE = snapshots()["c824b5f"]
CONTROLS = RELEASE["controls"]
ATTACK_WITH_NO_ROLLS = 10

# Where a later release does better on purpose: the right changes, by the sequel and the step's place in it, from 0.
# A value of `...` is one that the release changed, and that should stay as it was.
# Odile has had all her turns under two effects when she comes up, so they end for her before they do for the others.
PLAYING_ON, ENDS = "play on until every short effect has ended", "ends this round"
INK, PRAYER = "Ink cloud on Garth, Odile", "Prayer on Garth, Odile, Vladimir, Rufus, Yoobiko, Danica"
CORRECTED = {
    (PLAYING_ON, 8): {INK: None, INK.replace(", Odile", ""): ENDS},
    (PLAYING_ON, 11): {INK: ..., INK.replace(", Odile", ""): None},
    (PLAYING_ON, 40): {PRAYER: None, PRAYER.replace(", Odile", ""): ENDS},
    (PLAYING_ON, 43): {PRAYER: ..., PRAYER.replace(", Odile", ""): None},
}
# Her menu had every spell of a priest. It now has those of a cleric of her level.
BEYOND_ODILE = ("Cure critical wounds", "Cure serious wounds", "Faerie fire", "Water breathing")


def kept_file(place):
    return (FIXTURES / f"release-c824b5f.{place}.campaign.json").read_bytes()


@pytest.fixture(autouse=True)
def nothing_is_logged_as_an_error(caplog):
    yield
    assert [record.message for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@asynccontextmanager
async def open_kept(source, folder, place="home"):
    """Today's bot, on a copy of the database, or on a new one into which that place's file was imported."""
    if source == "database":
        async with open_copy(FIXTURES / "release-c824b5f.db", folder) as table:
            yield table
    else:
        async with open_channels(folder / "new.db") as table:
            await import_campaign(table.dms[place], kept_file(place))
            yield table


@pytest.fixture(params=["database", "campaign.json"])
def source(request):
    return request.param


@pytest.fixture
async def wreck(source, tmp_path):
    async with open_kept(source, tmp_path) as table:
        yield table


@pytest.fixture
async def database(tmp_path):
    async with open_kept("database", tmp_path) as table:
        yield table


def check_shows(answer, then):
    for spell in BEYOND_ODILE:
        then = then.replace(f" | ( ) Cast {spell}", "")
    assert lines_lost(then, answer.text, RELEASE["names"]) == [], answer


async def check_is_as_it_was_left(dm, place):
    assert await standing(dm) == RELEASE["standing"][place]
    for name, text in (await exported(await dm("/dm export"))).items():
        then = rows_of(RELEASE["exports"][place][name])
        assert [{column: row[column] for column in then[0]} for row in rows_of(text)] == then


async def check_moves_whole(table, dm):
    data, empty = await campaign_file(dm), table.dms["empty"]
    await import_campaign(empty, data)
    assert await campaign_file(empty) == data
    assert await standing(empty) == await standing(dm)


async def check_plays_as_it_did(table, name, sequel):
    dm = table.dms[sequel["place"]]
    before = await standing(dm)
    for place, step in enumerate(sequel["steps"]):
        answer = await play_step(table, dm, step["step"], step["dice"], CONTROLS)
        after = await standing(dm)
        right = step["changes"] | CORRECTED.get((name, place), {})
        right = {key: value for key, value in right.items() if value is not ...}
        assert changes(before, after) == right, f"Step {place}, {step['step']}, gave:\n{answer}"
        assert answer.private == step["private"], f"Step {place}, {step['step']}, gave:\n{answer}"
        if step["step"].startswith("use ") and not right:
            check_shows(answer, step["answer"])
        before = after


async def test_it_opens_whole_and_shows_the_same_tracker_statuses_and_history(wreck):
    await check_is_as_it_was_left(wreck.dm, "home")
    for command, then in RELEASE["views"].items():
        answer = await wreck.dm(command)
        # A crowded tracker now keeps the effects that end soonest, and leaves the others to its Why?.
        rest = (await wreck.dm.press(answer, "Why?")).text if "more, under Why?" in answer else ""
        # That release named a penalty for someone out of the water too.
        then = re.sub(r"(?s)(out of the water.*?\d+ of 32 · )adaptation -8", r"\1no penalty while dry", then, count=1)
        assert lines_lost(then, f"{answer.text}\n{rest}", RELEASE["names"]) == [], answer
    await check_moves_whole(wreck, wreck.dm)


async def test_every_action_is_explained_as_it_was(wreck):
    for number, then in RELEASE["explanations"].items():
        check_shows(await wreck.dm(f"/history number:{number}"), then)


async def test_what_was_hidden_from_players_still_is(wreck):
    for name in ("private", "prepared"):
        await wreck.ann.refused(f"/history number:{RELEASE['numbers'][name]}", "for you to see")
    assert "30/44" not in await wreck.ann("/fight show")


async def test_an_effect_still_belongs_to_whoever_began_it(wreck):
    assert (await wreck.cy("/effect remove name:Water breathing")).private
    assert not (await wreck.bob("/effect remove name:Water breathing")).private
    assert changes(RELEASE["standing"]["home"], await standing(wreck.dm)) == {"Water breathing on Garth, Odile": None}


async def test_a_removed_character_stays_out_and_aims_and_readied_weapons_are_kept(wreck):
    await wreck.bob("/attack character:Danica target:Shark", 1)
    assert "Danica" not in (await standing(wreck.dm))["order"]
    shot = await wreck.cy("/attack character:Yoobiko", 1)
    assert "Shark" in shot.headline and "10 ft" in shot
    assert "Dagger" in await wreck.dm("/attack character:Vladimir ac:5", 1)


@pytest.mark.parametrize("name", RELEASE["sequels"])
async def test_play_and_corrections_do_what_they_did_and_the_result_moves(wreck, name):
    await check_plays_as_it_did(wreck, name, RELEASE["sequels"][name])
    await check_moves_whole(wreck, wreck.dm)


@pytest.mark.parametrize("name", RELEASE["database sequels"])
async def test_buttons_and_other_campaigns_do_what_they_did(database, name):
    await check_plays_as_it_did(database, name, RELEASE["database sequels"][name])


async def test_each_old_cards_why_explains_its_own_roll(database):
    for number, button in RELEASE["cards"].items():
        check_shows(await use_control(database, button), RELEASE["explanations"][number])


async def test_the_buttons_that_give_a_file_or_a_box(database):
    (picture,) = (await (await use_control(database, CONTROLS["chart"])).files()).values()
    assert picture.startswith(b"\x89PNG")
    files = await (await use_control(database, CONTROLS["export"])).files()
    assert files["campaign.json"] == await campaign_file(database.dm)
    box = (await use_control(database, CONTROLS["paste"])).result
    assert "Danica" in Answer(database, await database.dm.member.submit_modal(box, {"text": "Danica 12"}))


async def test_forget(database):
    assert "DM" in {row["user"] for row in rows_of(RELEASE["exports"]["home"]["history.csv"])}
    await use_control(database, CONTROLS["forget"])
    users = {row["user"] for row in rows_of((await exported(await database.dm("/dm export")))["history.csv"])}
    assert "DM" not in users and "Player1" in users


async def test_erase_leaves_the_servers_other_campaigns_whole(database):
    await use_control(database, CONTROLS["erase"])
    assert await standing(database.dm) == {}
    for place in ("shallows", "cove"):
        await check_is_as_it_was_left(database.dms[place], place)


async def test_an_attack_with_no_rolls_is_explained_undone_and_redone(database):
    dm = database.dms["shallows"]
    why = await dm(f"/history number:{ATTACK_WITH_NO_ROLLS}")
    assert f"#{ATTACK_WITH_NO_ROLLS}" in why.headline
    assert f"#{ATTACK_WITH_NO_ROLLS} is void" in await dm("/dm undo")
    assert f"#{ATTACK_WITH_NO_ROLLS} stands again" in await dm("/dm redo")
    assert await standing(dm) == RELEASE["standing"]["shallows"]


async def test_a_campaign_that_holds_an_attack_with_no_rolls_opens_and_moves(source, tmp_path):
    async with open_kept(source, tmp_path, "shallows") as table:
        await check_is_as_it_was_left(table.dms["shallows"], "shallows")
        await check_moves_whole(table, table.dms["shallows"])


async def test_fixing_an_attack_with_no_rolls_is_refused_plainly(database, caplog):
    answer = await database.dms["shallows"](f"/dm fix roll:{ATTACK_WITH_NO_ROLLS} bonus:1")
    assert answer.private and "went wrong" not in answer
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def test_there_is_an_id_of_every_route_that_the_release_posted():
    routes = (
        "again why undo share party chart older newer next order secrets panel turn who whom with spell depth up down "
        "attack cast paste apply move resume export erase forget"
    )
    assert {control["id"].split("@")[0].split(":")[1] for control in CONTROLS.values()} == set(routes.split())


@pytest.mark.parametrize(
    ("now", "lost"),
    [
        ("Round 3\n 9 ▶ Rufus, a mariner, has 39 of 44 hit points", False),
        (" 9 ▶ Rufus · 38/44 hp", True),
        (" 9 Rufus ✓ · 39/44 hp", True),
        (" 9 ▶ Garth · 39/44 hp", True),
    ],
)
def test_a_card_may_be_reworded_but_not_lose_a_fact(now, lost):
    assert bool(lines_lost(" 9 ▶ Rufus · 39/44 hp", now, RELEASE["names"])) == lost
