"""Putting a group of foes into a fight: their names, and their place in the order."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

from bot import names
from bot.combat import initiative
from bot.errors import Refusal
from bot.game.roster import by_name
from bot.game.table import Table
from bot.models import limits
from bot.models.encounters import FoeGroup
from bot.models.fights import Fight, Fighter
from bot.models.foes import Foe


def names_taken(table: Table, fight: Fight, giving_up: Sequence[Foe] = ()) -> set[str]:
    """Folded, and with those of foes that have left. `giving_up` are foes that are about to get other names."""
    others: list[Fighter] = [*table.characters, *table.ledger.held(Foe, fight.id)]
    taken = {names.fold(who.name) for who in others if who not in giving_up}
    return taken.union(table.ledger.names_not_held(Foe, fight.id))


def names_for(table: Table, fight: Fight, kind: str, how_many: int, giving_up: Sequence[Foe] = ()) -> list[str]:
    """A lone shark is "Shark". With more they are numbered, and a number is never used twice."""
    present = [foe for foe in table.foes(fight) if foe not in giving_up]
    taken = names_taken(table, fight, giving_up)
    if how_many == 1 and not taken & {names.fold(kind), names.fold(f"{kind} 1")}:
        return [kind]
    free: Iterator[str] = (f"{kind} {n}" for n in count(1) if names.fold(f"{kind} {n}") not in taken)
    if lone := names.find_exact(kind, by_name(present)):
        lone.name = next(free)
    return list(islice(free, how_many))


def require_room(table: Table, fight: Fight, how_many: int) -> None:
    if len(table.foes(fight)) + how_many > limits.FOES_IN_A_FIGHT:
        raise Refusal(f"A fight holds at most {limits.FOES_IN_A_FIGHT} foes. /fight remove clears away the dead.")


def enter(table: Table, fight: Fight, group: FoeGroup) -> list[Foe]:
    how_many = len(group.hit_points)
    require_room(table, fight, how_many)
    named = zip(names_for(table, fight, group.kind, how_many), group.hit_points, strict=True)
    foes = [table.ledger.add(group.foe(fight_id=fight.id, name=name, hp=hp)) for name, hp in named]
    initiative.join_as_added(table, fight, foes, apart=group.apart)
    return foes
