"""Dice and damage, as people type them and as old books print them."""

import csv
import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import rules
from bot.readers.routines import parse_routine
from tests.table import open_table


@pytest.mark.parametrize(
    ("typed", "faces", "lines"),
    [
        ("1-8", [5], ["🎲 1d8 = 5", "Faces: 5"]),
        ("4d6kh3", [3, 1, 6, 1], ["🎲 4d6kh3 = 10", "Faces: 3, 1, 6 · dropped 1"]),
        ("4d6 drop lowest Strength", [3, 1, 6, 2], ["🎲 4d6kh3 = 11", "Strength", "Faces: 3, 6, 2 · dropped 1"]),
        ("3d6 x 10 gold", [1, 2, 3], ["🎲 3d6×10 = 60", "gold", "Faces: 1, 2, 3"]),
        ("d20+4 listen", [7], ["🎲 1d20+4 = 11", "listen", "Faces: 7"]),
        ("d20 to hit AC 5", [7], ["🎲 1d20 = 7", "to hit AC 5", "Faces: 7"]),
        ("d20 # keep watch", [7], ["🎲 1d20 = 7", "keep watch", "Faces: 7"]),
        ("2x 2d6", [1, 2, 3, 4], ["🎲 2d6, 2 times", "Roll 1: **3** (1, 2)", "Roll 2: **7** (3, 4)"]),
    ],
)
async def test_rolls(bob, typed, faces, lines):
    card = await bob("/roll", *faces, dice=typed)
    embed = card.message.embeds[0]
    assert [embed.title, *embed.description.splitlines()] == lines and not card.private


async def test_a_leading_multiplier_says_how_to_repeat(bob):
    card = await bob("/roll dice:10x1d6", 4)
    assert card.headline == "🎲 1d6×10 = 40" and "/roll dice:10x 1d6" in card


async def test_a_private_roll(table, bob, dm):
    assert (await bob("/roll private:true", 7)).private and "🎲" not in table.seen_by(dm)


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        *[("d20 listen +4", "part of the roll"), ("d20 advantage", "part of the roll"), ("d20 d6", "not a roll")],
        *[("d20 + str", "not a roll"), ("21x d6", "1 to 20 times")],
        *[("d6 " + "a" * 101, "at most 100"), ("4d6 kh5 Strength", "Keep at least")],
    ],
)
async def test_no_part_of_a_roll_is_passed_over(bob, typed, says):
    await bob.refused(bob("/roll", dice=typed), says)


CLAWS_AND_BITE = (
    *("2 claws 1d4/bite 1d8", "claw/claw/bite 1-4/1-4/1-8", "1-4/1-4/1-8 (claw/claw/bite)", "claws 1-4 x2; 1d8 (bite)"),
    *("2 × claw (1d4 each), 1 × bite (1d8)", "2 claws/1 bite 1-4/1-4/1-8", "2 claws/bite 1d4/1d8"),
    *("claw/bite 1d4 x2/1d8", "claw/claw/bite 1d4 (x2)/1d8"),
)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        *[(typed, "Claw 1d4, Claw 1d4, Bite 1d8") for typed in CLAWS_AND_BITE],
        *[(typed, "Attack 1d4, Attack 1d4") for typed in ("1-4 x2", "1d4(x2)", "2x1d4", "1d4x2")],
        *[("1d4*10", "Attack 1d4×10"), ("1-6+6", "Attack 1d6+6"), ("1 (bite)", "Bite 1"), ("bite d6", "Bite 1d6")],
        *[("trident/bite 1d4", "Trident 1d6+1, Bite 1d4"), ("trident +1", "Trident +1 1d6+1"), ("0", "Attack 0")],
        *[("2d4 (spear)", "Spear 2d4"), ("long sword 1-8", "Long sword 1d8"), ("fist 1d6", "Fist 1d6")],
    ],
)
def test_routines(typed, read):
    assert ", ".join(f"{weapon} {weapon.damage}" for weapon in parse_routine(typed)) == read


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        *[("2 claws", "needs its damage"), ("1d4x10", "two things"), ("11 claws 1d4", "at most 10")],
        *[("claw/claw/bite 1-3/1-6", "do not pair up"), ("1d6 or 1d8", "is not damage"), ("1d4-4", "write 0")],
        ("20d20kh19", "drops dice"),
    ],
)
async def test_unclear_routines_are_refused(dm, typed, says):
    await dm.refused(dm("/fight add creature:Beast ac:2 hp:10", damage=typed), says)


def test_an_unskilled_foes_mace_drags_and_is_halved():
    (mace,) = parse_routine("mace 2d4")
    attack = rules.Attack(rules.Combatant(20, foe=True), mace, 5)
    assert rules.weapon_drag(mace) == -14 and rules.damage(attack, [4, 4]).total == 4


@pytest.mark.parametrize("weapon", ["weapon:net magic:2", "weapon:trident damage:0 specialised:true"])
async def test_a_harmless_weapon_hits_and_deals_nothing(table, ann, fight, weapon):
    await ann("/character edit character:Garth strength:１８／００")
    await ann(f"/character weapon {weapon}")
    await ann(f"/attack target:Shark bonus:20 {weapon.split()[0]}", 19)
    assert await table.stored("Garth", "strength") == "18/00" and await table.stored("Shark", "wounds") == 0
    assert await table.sql("SELECT sum(hits), sum(dealt) FROM shares") == [(1, 0)]


@pytest.mark.parametrize(("stored", "dealt"), [("1-6+6", 1), ("5-9+7", 3), ("1-5000+5003", 4)])
async def test_sums_that_the_first_release_stored_are_still_sums(tmp_path, stored, dealt):
    path = Path(shutil.copy(Path(__file__).parents[1] / "fixtures/format-1.db", tmp_path))
    damage = f'{{"dice": {{"text": "{stored}"}}, "faces": [], "modifiers": []}}'
    with closing(sqlite3.connect(path)) as db, db:
        hits = "json_extract(roll, '$.strikes[0].damage') IS NOT NULL AND json_array_length(roll, '$.strikes') = 1"
        numbers = {str(number) for (number,) in db.execute(f"SELECT number FROM actions WHERE {hits}")}
        change = "json_set(roll, '$.strikes[0].damage', json(?), '$.strikes[0].weapon.damage.text', ?)"
        db.execute(f"UPDATE actions SET roll = {change} WHERE {hits}", (damage, stored))
        for table, column in (("records", "data"), ("records", "origin"), ("entries", "value")):
            db.execute(f"UPDATE {table} SET {column} = replace({column}, '\"1d8\"', ?)", (f'"{stored}"',))
    async with open_table(path) as table:
        await table.server.catch_up()
        files = await (await table.dm("/dm export")).files()
    rows = csv.DictReader(io.StringIO(files["history.csv"].decode("utf-8-sig")))
    assert {row["damage"] for row in rows if row["number"] in numbers} == {str(dealt)}
    assert f"slash, {dealt}]" in files["party.csv"].decode()
