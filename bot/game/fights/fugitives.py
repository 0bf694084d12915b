"""Foes that fled, and come back with their wounds to the same fight or a later one."""

from bot import names
from bot.combat import effects, initiative
from bot.game.fights import arrivals
from bot.game.roster import by_name
from bot.game.table import Table
from bot.models import limits
from bot.models.fights import Fight
from bot.models.foes import Foe
from bot.models.phrases import spelled_out

LABEL = " (fled)"
"""Tells the troll that fled from a fresh troll."""


def at_large(table: Table) -> dict[str, Foe]:
    """Of two with one name, it is the one that was met last."""
    return by_name(table.ledger.newest_fled(limits.FLED))


def find(table: Table, typed: str) -> list[Foe]:
    """Those that are meant, if the text is nothing but their whole names. A fragment or a kind means fresh foes."""
    fled = at_large(table)
    if not fled or len(typed) > limits.NAMES_LENGTH:
        return []
    text = names.fold(typed).removesuffix(LABEL)
    parts = [text] if names.find_whole_name(text, fled) else spelled_out(typed)
    found = [names.find_whole_name(names.fold(part).removesuffix(LABEL), fled) for part in parts]
    return list({foe.id: foe for foe in found if foe}.values()) if all(found) else []


def _back_in(table: Table, fight: Fight, foe: Foe) -> Foe:
    """In the fight that it left it is the same fighter, who has had the same turns. In another, its uses are new."""
    foe.fled = False
    if foe.fight_id == fight.id:
        effects.end_grabs(table, foe)
        foe.active = True
        return foe
    keeps_its_name = foe.name != foe.kind and names.fold(foe.name) not in arrivals.names_taken(table, fight)
    name = foe.name if keeps_its_name else arrivals.names_for(table, fight, foe.kind, 1)[0]
    return table.ledger.add(foe.copy(fight_id=fight.id, name=name, creature=foe.true_kind, used={}, last_aim=None))


def bring_back(table: Table, fight: Fight, fled: list[Foe]) -> tuple[list[Foe], list[str]]:
    """The foes as they now are, and a sentence about each. Those of one kind and side share a turn."""
    arrivals.require_room(table, fight, len(fled))
    foes, notes = [_back_in(table, fight, foe) for foe in fled], []
    for before, foe in zip(fled, foes, strict=True):
        renamed = f", as {foe.name}" if foe.name != before.name else ""
        health = f"keeps its wounds: {foe.hp_left} of {foe.hp} hp" if foe.wounds else "is unhurt"
        notes.append(f"{before.name}, which fled, is back{renamed}. It {health}.")
    for alike in dict.fromkeys((foe.kind, foe.ally) for foe in foes):
        initiative.join(table, fight, [foe for foe in foes if (foe.kind, foe.ally) == alike])
    return foes, notes
