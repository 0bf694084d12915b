"""`python -m tests.released.snapshot LABEL`: keeps what this checkout offers, and what it stored and exported.

It writes tests/fixtures/release-LABEL.*, and must be run at the commit that is released: the files are evidence of what
that code did. Each release had its own evening, and the record of 168eebf has a shape of its own.
"""

import argparse
import asyncio
import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bot.app.offline import prompt
from tests.released import evening, surface
from tests.released.kept import FIXTURES, exported, rows_of
from tests.released.playing import campaign_file, changes, open_channels, open_copy, open_panel, play_step, standing

_EXPORTED = ("home", "shallows")
_VIEWS = (
    *("/fight show", "/effect list", "/fight prepared", "/party", "/history", "/history character:Danica", "/dm recap"),
    *(f"/status character:{name}" for name in evening.CHARACTERS),
)


def _components(answer):
    return [item for message in answer.messages for item in prompt.controls(message)]


def _button(answer, label, place="home"):
    """The first whose label starts so."""
    button = next(item for item in _components(answer) if getattr(item, "label", "").startswith(label))
    return {"id": button.custom_id, "server": place}


def _menu(answer, choice):
    """The first menu that offers the choice."""
    offered = ((menu, option) for menu in _components(answer) for option in getattr(menu, "options", ()))
    menu, option = next((menu, option) for menu, option in offered if choice in option.label)
    return {"id": menu.custom_id, "server": "home", "value": option.value}


async def _panel_controls(dm):
    archer, caster = await open_panel(dm, "Play Yoobiko"), await open_panel(dm, "Play Odile", "Cast Bless")
    fighter = await open_panel(dm, "Play Odile", "At Sahuagin 3")
    await dm.press(fighter, "Bonus +1")
    return {
        "who": _menu(archer, "Play Vladimir"),
        "depth": _menu(archer, "Through 30 ft"),
        "whom": _menu(fighter, "At Troll"),
        "up": _button(fighter, "Bonus +1"),
        "down": _button(fighter, "Bonus -1"),
        "attack": _button(fighter, "Attack"),
        "with": _menu(caster, "With Spear"),
        "spell": _menu(caster, "Cast Prayer"),
        "cast": _button(caster, "Cast"),
    }


async def _controls(table, numbers, answers, others):
    """One real id of each route that this code posts."""
    dm, card = table.dm, answers[numbers["last"]]
    controls = await _panel_controls(dm)
    board, erase, box = await dm("/fight show"), await dm("/dm erase"), (await dm("/dm import")).result.modal
    history = await dm("/history")
    controls["older"] = _button(history, "Older")
    await dm.press(history, "Older")
    return controls | {
        "again": _button(card, "Again"),
        "why": _button(card, "Why?"),
        "undo": _button(card, "Undo"),
        "turn": _button(answers[numbers["call"]], "Attack"),
        "morale": _button(answers[numbers["halved"]], "Morale"),
        "end": _button(await table.dms["shallows"]("/fight show"), "End fight", "shallows"),
        "answer": _button(await dm("/fight add creature:Merrow: AC 15; HD 4; hp 21; D 1-6"), "AC 5"),
        "kind": _button(await dm("/cast spell:Bubble rounds:12 character:Vladimir"), "Utility"),
        "rehearse": _button(await dm.press(board, "DM"), "Rehearse"),
        "try": _button(answers[numbers["prepared"]], "Rehearse"),
        "start": _button(others["wandering"], "Start", "hold"),
        "wander": _button(others["wandering"], "Roll again", "hold"),
        "share": _button(await dm("/status character:Rufus"), "Share"),
        "party": _button(await table.dms["cove"]("/party"), "More", "cove"),
        "chart": _button(await dm("/party"), "Chart"),
        "newer": _button(history, "Newer"),
        "next": _button(board, "Next"),
        "order": _button(board, "Why?"),
        "secrets": _button(board, "DM"),
        "panel": _button(board, "My turn"),
        # The button is posted only when the database is slow. It has the id of the box that it opens.
        "paste": {"id": box["custom_id"], "server": "home"},
        "apply": _button(await dm.paste("Vladimir 9"), "Apply"),
        "move": _button(others["previewed"], "Apply", "elsewhere"),
        "resume": _button(others["applied"], "Resume", "cove"),
        "export": _button(erase, "Export first"),
        "erase": _button(erase, "Erase everything"),
        "forget": _button(await dm("/forget"), "Confirm"),
    }


async def _record(table, kept):
    numbers, answers, others = await evening.play(table)
    exports = {place: await exported(await table.dms[place]("/dm export")) for place in (*_EXPORTED, "cove")}
    for place in _EXPORTED:
        Path(f"{kept}.{place}.campaign.json").write_bytes(await campaign_file(table.dms[place]))
    cards = {number: answer for number, answer in answers.items() if "[Why?] [Undo]" in answer}
    return {
        "offered": {
            "slash commands": surface.slash_commands(table),
            "command line": surface.command_line(),
            "environment": surface.environment_variables(),
            "columns": {name: list(rows_of(text)[0]) for name, text in exports["home"].items()},
            "library": surface.library(),
        },
        "names": evening.NAMES,
        "numbers": numbers,
        "standing": {place: await standing(table.dms[place]) for place in exports},
        "exports": exports,
        "views": {line: (await table.dm(line)).text for line in _VIEWS},
        "explanations": {number: (await table.dm(f"/history number:{number}")).text for number in answers},
        "cards": {number: _button(card, "Why?") for number, card in cards.items()},
        "controls": await _controls(table, numbers, answers, others),
    }


async def _sequel(database, record, place, steps):
    with tempfile.TemporaryDirectory() as folder:
        async with open_copy(database, folder) as table:
            dm, played = table.dms[place], []
            before = await standing(dm)
            for line, *dice in steps:
                step = line.format(**record["numbers"])
                answer = await play_step(table, dm, step, dice, record["controls"])
                after = await standing(dm)
                shown = {"private": answer.private, "answer": answer.text, "changes": changes(before, after)}
                played.append({"step": step, "dice": dice} | shown)
                before = after
            return {"place": place, "steps": played}


async def write(kept):
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "table.db"
        async with open_channels(database) as table:
            record = await _record(table, kept)
        record["sequels"] = {
            name: await _sequel(database, record, "home", steps) for name, steps in evening.SEQUELS.items()
        }
        record["database sequels"] = {
            name: await _sequel(database, record, *sequel) for name, sequel in evening.DATABASE_SEQUELS.items()
        }
        with closing(sqlite3.connect(database)) as db:
            db.execute("VACUUM INTO ?", [f"{kept}.db"])
    Path(f"{kept}.json").write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("label", help="the release's version or commit")
    kept = FIXTURES / f"release-{parser.parse_args().label}"
    if Path(f"{kept}.db").exists():
        parser.error(f"{kept.name}.db exists, and a kept snapshot is never written again")
    asyncio.run(write(kept))
