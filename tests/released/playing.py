"""Playing a written step, and reading how things stand from the cards alone, whatever the stored fields are called."""

import re
import shutil
from contextlib import asynccontextmanager
from copy import copy
from pathlib import Path

from bot.app.offline import prompt
from tests.released.kept import open_two_servers, seconds_in, use_control
from tests.table import Person

CHANNELS = ("shallows", "cove", "hold")
_NUMBERS_MARKS_AND_VERDICTS = r"(?<!\w)-?\d+|[▶✓]|\b(?:hits?|miss(?:es)?|fails|dead|void|hurt|unhurt)\b"


@asynccontextmanager
async def open_channels(path):
    """`table.dms` has a DM for each place: home, three more of its channels, and two other servers.

    Nothing is ever stored for the server called "empty", so a campaign can be imported there.
    """
    async with open_two_servers(path) as table:
        for name in CHANNELS:
            there = copy(table.server)
            there.channel = table.server.guild.create_text_channel(name)
            table.dms[name] = Person(table, there, table.server.dm)
        table.dms["empty"] = (await table.another_server())[0]
        yield table


@asynccontextmanager
async def open_copy(database, folder):
    async with open_channels(Path(shutil.copy(database, folder))) as table:
        await table.server.catch_up()
        yield table


async def campaign_file(dm):
    return (await (await dm("/dm export")).files())["campaign.json"]


async def import_campaign(dm, data):
    preview = await dm.upload(data, "campaign.json")
    assert "[Apply]" in preview, preview
    arrival = await dm.press(preview, "Apply")
    assert "is imported" in arrival, arrival
    return arrival


def _labels(message):
    return [control.label for control in prompt.controls(message) if hasattr(control, "label")]


async def _tap(person, dice):
    *_, call = (message for message in person.server.channel.history() if _labels(message)[1:2] == ["My turn"])
    return await person.press(call, _labels(call)[0], *dice)


async def open_panel(person, *picks):
    panel = await person.press(await person("/fight show"), "My turn")
    for pick in picks:
        await person.pick(panel, pick)
    return panel


async def play_step(table, person, step, dice, controls=None):
    """A step is a command, `tap` for the latest call's Attack, `panel PICK > PICK > BUTTON`, or `use KEPT CONTROL`."""
    verb, _, rest = step.partition(" ")
    if verb == "tap":
        return await _tap(person, dice)
    if verb == "panel":
        *picks, button = rest.split(" > ")
        return await person.press(await open_panel(person, *picks), button, *dice)
    if verb == "use":
        return await use_control(table, controls[rest], *dice)
    return await person(step, *dice)


def _each(names):
    """`Sahuagin 1, 3-4` is three names."""
    kind, _, numbers = re.fullmatch(r"(.+?)( ([\d, -]+))?", names).groups()
    if not numbers:
        return [names]
    spans = [span.split("-") for span in numbers.split(", ")]
    return [f"{kind} {number}" for span in spans for number in range(int(span[0]), int(span[-1]) + 1)]


def _turn_order(board):
    """A group's members are taken one by one, since those that are alike share a row."""
    rows = re.findall(r"^ *(-?\d+) (▶ )?([^·✓\n]+?)( ✓)?(?: ·.*)?$", board, re.MULTILINE)
    places = [(name, count, up, ticked) for count, up, names, ticked in rows for name in _each(names)]
    turns = dict.fromkeys(f"{name.rstrip(' 0123456789')} ({count})" for name, count, _, _ in places)
    return {
        "round": int(re.search(r"Round (\d+)", board)[1]),
        "clock": re.search(r"\d+:\d\d:\d\d", board)[0],
        "order": ", ".join(turns),
        "up": ", ".join(sorted(name for name, _, up, _ in places if up)),
        "ticked": ", ".join(sorted(name for name, _, _, ticked in places if ticked)),
    }


def _hit_points(text):
    return {f"{name}: hp": hp for name, hp in re.findall(r"^([^·\n]+) ·.*?(-?\d+/\d+) hp", text, re.MULTILINE)}


async def standing(dm):
    """The turn, everyone's hit points, the tallies, and the seconds left of each effect that is running."""
    board, party, effects = await dm("/fight show"), (await dm("/party")).text, (await dm("/effect list")).text
    state = _hit_points(party)
    if "[DM]" in board:
        state |= _turn_order(board.text) | _hit_points((await dm.press(board, "DM")).text)
    for name, swings in re.findall(r"^(\w[^·\n]*?)(?: ·.*)?\n\S+ (\d+) of \d+", party, re.MULTILINE):
        state[f"{name}: swings"] = int(swings)
    for title, left in re.findall(r"^✨ ([^(:\n]+?)(?: \(.*\))?: (.*)$", effects, re.MULTILINE):
        state[title] = seconds_in(left) or left
    return state


def changes(before, after):
    """The new values, with None for what is no longer shown."""
    return {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}


def lines_lost(then, now, names):
    """The old card's lines whose names, numbers, marks and verdicts no line of the new card has, in the same order.

    So a card may be reworded, rearranged and added to. The time of day is left out, since it follows the time zone.
    So is experience, which now waits for the running fight to end: test_experience.py checks it then.
    """
    then = re.sub(r"[\d,]+ XP(?: earned in all)?$", "", then, flags=re.MULTILINE)
    pattern = "|".join([*map(re.escape, names), _NUMBERS_MARKS_AND_VERDICTS])

    def facts(line):
        return re.findall(pattern, re.sub(r"\d\d \w+ \d\d:\d\d", "", line))

    def has(line, wanted):
        remaining = iter(facts(line))
        return all(fact in remaining for fact in wanted)

    return [old for old in then.splitlines() if not any(has(new, facts(old)) for new in now.splitlines())]
