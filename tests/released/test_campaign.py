"""The campaign that release 168eebf left in mid-fight opens whole, and its past can be explained and corrected."""

import pytest

from tests.released.kept import (
    changes_from,
    exported,
    line_with,
    numbers_in,
    read_order,
    read_state,
    rows_of,
    snapshots,
    use_control,
)
from tests.released.playing import campaign_file, import_campaign

# Release 168eebf stopped counting a spell's time once it had ended, so an undo revived it with too much left.
CORRECTED = {
    ("168eebf", "undo time", "/dm undo roll:19"): {"Alter self: seconds": 170},
    ("168eebf", "undo time", "/dm time minutes:1"): {"Alter self: seconds": 110},
    ("168eebf", "undo time from before a spell was cast", "/dm undo roll:19"): {"Alter self: seconds": 50},
    ("168eebf", "undo a dispel", "/dm undo roll:21"): {"Glow: seconds": 770},
}
REPLACED = {"/dm hp name:Reef imp change:1": "/heal amount:1 on:Reef imp"}


@pytest.fixture
def label():
    return "168eebf"


def in_order(wanted, found):
    remaining = iter(found)
    return all(number in remaining for number in wanted)


async def test_each_servers_exports_agree(release, old):
    for server, files in release["exports"].items():
        for name, text in (await exported(await old.dms[server]("/dm export"))).items():
            then = rows_of(files[name])
            assert [{column: row[column] for column in then[0]} for row in rows_of(text)] == then


async def test_tallies_wounds_spells_and_the_turn_are_as_they_were_left(release, old):
    assert await read_state(old, release["cast"]) == release["state"]


async def test_the_order_is_as_it_was_left(release, old):
    for then, now in zip(release["order"], await read_order(old, release["cast"]), strict=True):
        assert (now["name"], now["acted"]) == (then["name"], then["acted"])
        assert in_order(then["numbers"], now["numbers"]), now


async def test_only_the_revealed_foe_shows_its_hit_points(old):
    board = (await old.dm("/fight show")).text
    assert in_order([3, 5], numbers_in(line_with("Reef imp", board)))
    assert not {72, 97} & set(numbers_in(board))


async def test_the_loan_stands(old):
    assert not (await old.cy("/attack character:Vladimir ac:5", 2)).private
    assert (await old.ann("/attack character:Vladimir ac:5")).private


async def test_home_made_things_are_remembered(release, old):
    assert "Coral blade" in await old.ann("/attack target:Shark weapon:coral", 19, 8)
    assert await old.stored("Shark", "wounds") == release["state"]["Shark: wounds"] + 14
    await old.dm("/fight add creature:Kraken", 1)
    assert await old.stored("Kraken 2", "hp") == 90
    await old.dm("/attack character:Kraken 2 target:Garth", 19, 6, 19, 8, 8)
    assert await old.stored("Garth", "wounds") == 22
    assert not (await old.dm("/cast spell:Glow rounds:2")).private
    assert (await read_state(old, release["cast"]))["Glow: seconds"] == 120


async def test_those_who_left_are_remembered(release, old):
    assert "Old Zoë" in await old.ann("/history character:Old Zoe")
    await old.dm("/fight add creature:Yoobiko", 5)
    assert "Yoobiko" in [row["name"] for row in await read_order(old, release["cast"])]


async def test_each_server_keeps_its_own_rules(old):
    await old.dms["elsewhere"]("/attack character:Sailor 06 ac:5", 10)
    await old.dm("/attack character:Danica ac:-10 weapon:spear", 20, 1)
    stacked, natural = [
        rows_of((await exported(await old.dms[s]("/dm export")))["history.csv"])[-1] for s in ("elsewhere", "home")
    ]
    assert stacked["total"] == "3" and natural["hit"] == "1"


async def test_every_old_card_is_explained_with_its_own_numbers(release, old):
    history = rows_of(release["exports"]["home"]["history.csv"])
    assert set(release["cards"]) == {row["number"] for row in history if row["d20"]}
    for number, button in release["cards"].items():
        why = await use_control(old, button)
        shown = numbers_in(why.text)
        assert why.private and int(number) in shown, why
        for strike in (row for row in history if row["number"] == number):
            modifiers = [numbers_in(line)[-1] for line in strike["modifiers"].split("; ") if line]
            damage = [int(strike["damage"])] if int(strike["damage"]) else []
            assert strike["attacker"] in why and strike["target"] in why
            assert in_order([int(strike["d20"]), int(strike["total"]), *damage], shown), why
            assert set(modifiers) <= set(shown), why


@pytest.mark.parametrize("sequel", snapshots()["168eebf"]["sequels"])
async def test_corrections_do_what_they_did_in_that_release(label, release, old, sequel):
    for step in release["sequels"][sequel]:
        right = step["changes"] | CORRECTED.get((label, sequel, step["command"]), {})
        command = REPLACED.get(step["command"], step["command"])
        assert await changes_from(old, release["cast"], command, step["dice"]) == right, step


async def test_all_its_history_can_be_undone_without_touching_the_other_server(release, old):
    history = rows_of(release["exports"]["home"]["history.csv"])
    for _ in {row["number"] for row in history if row["kind"] != "undo" and not row["voided_by"]}:
        answer = await old.dm("/dm undo")
        assert not answer.private, answer
    home, elsewhere = [rows_of((await exported(await dm("/dm export")))["party.csv"]) for dm in old.dms.values()]
    assert home == [] and len(elsewhere) == len(rows_of(release["exports"]["elsewhere"]["party.csv"]))


async def test_an_action_of_the_removed_dm_hp_still_shows_moves_undoes_and_redoes(old):
    assert "#48 Vladimir takes 5 damage" in await old.dm("/history character:Vladimir")
    data, (other, *_) = await campaign_file(old.dm), await old.another_server()
    await import_campaign(other, data)
    assert await campaign_file(other) == data
    wounds = await old.stored("Vladimir", "wounds")
    await old.dm("/dm undo roll:48")
    assert await old.stored("Vladimir", "wounds") == wounds - 5
    await old.dm("/dm redo roll:48")
    assert await old.stored("Vladimir", "wounds") == wounds
