"""Generated parties and arbitrary files, through the real /dm import."""

import asyncio
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rules
from bot.cogs.characters.sheets import COLUMNS
from bot.words import fold
from tests.table import open_table

CLEAN = (Path(__file__).parents[1] / "fixtures/party.csv").read_bytes()

awkward = st.text("aZé’'\"=+-@,;|\t 019/[]()*_\\<>名", min_size=1, max_size=12)
names = (awkward | st.text(min_size=1, max_size=30) | st.sampled_from(["name", "None", "-", "true"])).filter(fold)
sheets = st.fixed_dictionaries(
    {"name": names, "thac0": st.integers(-20, 40)},
    optional={
        "class": st.sampled_from(list(rules.CLASSES)) | names,
        "level": st.integers(0, 100),
        "ac": st.integers(-30, 30),
        "hp": st.integers(1, 9999),
        "strength": st.integers(1, 25).map(str) | st.integers(0, 99).map("18/{:02}".format),
        "dexterity": st.integers(1, 25),
        "skill_ac": st.integers(0, 20),
        "skill_hit": st.integers(-20, 20),
        "style": st.sampled_from([style.value for style in rules.Style]),
        "wisdom": st.integers(1, 25),
        "spells": st.sampled_from(["bless x2, sleep", "Power word, stun", '"Blses"']),
        "swings": st.integers(0, 10**6),
    },
)
figures = {
    "speed": st.integers(0, 30),
    "kind": st.sampled_from([kind.value for kind in rules.Kind]),
    "damage": st.sampled_from(["3", "d8", "2d4-1", "1d6+1/3d4"]),
}
traits = {"magic": st.integers(-10, 10), "specialised": st.booleans(), "missile": st.booleans()}
traits["against"] = st.sampled_from(["sahuagin +3", "-1 vs Undead", "orcs 2", '"shrak" +1'])
weapons = st.fixed_dictionaries(
    {"weapon": st.sampled_from([weapon.name for weapon in rules.WEAPONS])}, optional=figures | traits
) | st.fixed_dictionaries({"weapon": names, **figures}, optional=traits)
parties = st.lists(
    st.tuples(sheets, st.lists(weapons, max_size=3), st.integers(0, 2), st.none() | st.integers(0, 3)),
    min_size=1,
    max_size=4,
)


@pytest.fixture
def shared(tmp_path, caplog):
    """One table for all of a property's examples, and a way to run a coroutine at it."""
    with asyncio.Runner() as runner:
        opened = open_table(tmp_path / "test.db")
        yield runner.run(opened.__aenter__()), runner.run
        runner.run(opened.__aexit__(None, None, None))
    assert [record for record in caplog.get_records("call") if record.levelname == "ERROR"] == []


def without_player(card):
    """The other server has the player's id, which the export checks, but has not met their display name."""
    return card.title, re.sub(r"Played by \S+", "Played by", card.description)


async def round_trip(table, party):
    dm, *players = await table.another_server()
    entered = []
    for sheet, carried, player, master in party:
        follows = {"henchman_of": entered[master % len(entered)]} if entered and master is not None else {}
        if not (await dm("/character add", player=players[player].member, **sheet, **follows)).private:
            entered.append(sheet["name"])
            for weapon in carried:
                await dm("/character weapon", character=sheet["name"], **weapon)
    exported = (await (await dm("/dm export")).files())["party.csv"]
    other_dm, *_ = await table.another_server()
    preview = await other_dm.upload(exported)
    assert "[Apply]" in preview, preview
    await other_dm.press(preview, "Apply")
    assert (await (await other_dm("/dm export")).files())["party.csv"] == exported
    for name in entered:
        here, there = [(await who("/status", character=name)).message.embeds[0] for who in (dm, other_dm)]
        assert without_player(here) == without_player(there)


@settings(max_examples=30)
@given(party=parties)
def test_any_party_round_trips_byte_for_byte(shared, party):
    table, run = shared
    run(round_trip(table, party))


cells = (
    awkward | st.text(max_size=8) | st.sampled_from(["7", "1e9", "٣", "²", "fighter", "club [x]", "9" * 5000, "<@0>"])
)
tables = st.builds(
    lambda columns, rows, delimiter: "\n".join(delimiter.join(row) for row in [["name", *columns], *rows]),
    st.lists(st.sampled_from(COLUMNS), max_size=3),
    st.lists(st.lists(cells, max_size=4), max_size=3),
    st.sampled_from(",;\t"),
)
spliced = st.builds(
    lambda at, data: CLEAN[:at] + data + CLEAN[at + 1 :], st.integers(0, len(CLEAN)), st.binary(max_size=3)
)


@settings(max_examples=250)
@given(data=st.binary(max_size=60) | spliced | (st.text() | tables).map(str.encode))
def test_any_file_gives_a_preview_or_a_clear_refusal(shared, data):
    table, run = shared
    answer = run(table.dm.upload(data))
    assert answer.private
    assert "[Apply]" in answer or answer.text.startswith(
        ("Nothing was imported.\n", "That file", "There is nobody", "Row ")
    )
    assert run(table.sql("SELECT * FROM records")) == []
