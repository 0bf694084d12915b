"""Release c824b5f left a fight at a wreck in round 3. Its database and its campaign.json each carry on as it did.

Everything here is read from cards, so the stored values are free to change their shape.
"""

import logging
import re

import pytest

from tests.released.kept import exported, rows_of, use_control
from tests.released.pins import Pin, check_moves_whole
from tests.released.playing import campaign_file, changes, lines_lost, standing
from tests.table import Answer

pytestmark = pytest.mark.usefixtures("nothing_is_logged_as_an_error")

ATTACK_WITH_NO_ROLLS = 10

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

PIN = Pin("c824b5f", CORRECTED, dropped=[f" | ( ) Cast {spell}" for spell in BEYOND_ODILE], expired=["use apply"])
RELEASE = PIN.record
CONTROLS = RELEASE["controls"]


@pytest.fixture
async def wreck(source, tmp_path):
    async with PIN.open(source, tmp_path) as table:
        yield table


@pytest.fixture
async def database(tmp_path):
    async with PIN.open("database", tmp_path) as table:
        yield table


async def test_it_opens_whole_and_shows_the_same_tracker_statuses_and_history(wreck):
    await PIN.check_is_as_it_was_left(wreck.dm, "home")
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
        PIN.check_shows(await wreck.dm(f"/history number:{number}"), then)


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
    await PIN.check_plays_as_it_did(wreck, name)
    await check_moves_whole(wreck, wreck.dm)


@pytest.mark.parametrize("name", RELEASE["database sequels"])
async def test_buttons_and_other_campaigns_do_what_they_did(database, name):
    await PIN.check_plays_as_it_did(database, name)


async def test_each_old_cards_why_explains_its_own_roll(database):
    for number, button in RELEASE["cards"].items():
        PIN.check_shows(await use_control(database, button), RELEASE["explanations"][number])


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
        await PIN.check_is_as_it_was_left(database.dms[place], place)


async def test_an_attack_with_no_rolls_is_explained_undone_and_redone(database):
    dm = database.dms["shallows"]
    why = await dm(f"/history number:{ATTACK_WITH_NO_ROLLS}")
    assert f"#{ATTACK_WITH_NO_ROLLS}" in why.headline
    assert f"#{ATTACK_WITH_NO_ROLLS} is void" in await dm("/dm undo")
    assert f"#{ATTACK_WITH_NO_ROLLS} stands again" in await dm("/dm redo")
    assert await standing(dm) == RELEASE["standing"]["shallows"]


async def test_a_campaign_that_holds_an_attack_with_no_rolls_opens_and_moves(source, tmp_path):
    async with PIN.open(source, tmp_path, "shallows") as table:
        await PIN.check_is_as_it_was_left(table.dms["shallows"], "shallows")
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
