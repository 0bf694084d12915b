"""What an import did to each character, in words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.game.characters import sheets
from bot.game.table import Table
from bot.models import spell_lists, weapon_text
from bot.models.characters import Character
from bot.models.imports import ImportChange
from bot.models.weapons import Carried

_SEPARATORS = {"weapons": "; ", "spells": ", "}


class Snapshot(NamedTuple):
    cells: dict[str, str]
    weapons: tuple[Carried, ...]
    spells: tuple[str, ...]

    def items(self, column: str) -> dict[str, str]:
        """How each item of a list is written, by its name."""
        if column == "weapons":
            return {weapon.name: weapon_text.describe(weapon) for weapon in self.weapons}
        return {name: spell_lists.in_words([name] * times) for name, times in Counter(self.spells).items()}


def snapshot(table: Table, character: Character) -> Snapshot:
    cells = sheets.cells(table, character) | {"wounds": str(character.wounds)}
    return Snapshot(cells, character.weapons, character.spells)


def _item_by_item(column: str, before: Snapshot, after: Snapshot) -> Iterator[str]:
    old, new = before.items(column), after.items(column)
    kept = [name for name in new if name in old]
    changes = {
        "added": [new[name] for name in new if name not in old],
        "dropped": [old[name] for name in old if name not in new],
        "changed": [f"{old[name]} → {new[name]}" for name in kept if old[name] != new[name]],
    }
    yield from (f"{column} {how}: {_SEPARATORS[column].join(items)}" for how, items in changes.items() if items)
    # The order says which weapon is in hand, and which spell a rehearsal casts first.
    displaced = next(iter(old), None) in list(new)[1:]
    if displaced or kept != [name for name in old if name in new] or not any(changes.values()):
        yield f"{column} in a new order: {after.cells[column]}"


def _of_a_known_one(character: Character, before: Snapshot, after: Snapshot) -> ImportChange | None:
    if not (whole := sheets.differences(before.cells, after.cells)):
        return None
    lines: list[str] = []
    for column, difference in whole.items():
        lines += _item_by_item(column, before, after) if column in _SEPARATORS else [difference]
    remarks = []
    if character.dead:
        remarks.append("dead" if character.died_of_wounds else "still dead")
    elif character.wounds and "hp" in whole:
        remarks.append(f"that leaves {character.health}")
    return ImportChange(character.name, False, [*whole.values(), *remarks], [*lines, *remarks])


def describe(table: Table, characters: Iterable[Character], before: dict[int, Snapshot]) -> dict[int, ImportChange]:
    described, blank = {}, snapshot(table, Character(name="")).cells
    for character in characters:
        after = snapshot(table, character)
        if character.id not in before:
            del after.cells["name"]
            given = [f"{column} {value}" for column, value in after.cells.items() if value != blank[column]]
            described[character.id] = ImportChange(character.name, True, given, given)
        elif change := _of_a_known_one(character, before[character.id], after):
            described[character.id] = change
    return described


def in_full(changes: dict[int, ImportChange]) -> str:
    """For the history. Apply compares it with a draft's, which an earlier release may have worded."""
    return " | ".join(
        f"New: {name} ({', '.join(figures)})" if is_new else f"{name}: {'; '.join(figures)}"
        for name, is_new, figures, _ in changes.values()
    )
