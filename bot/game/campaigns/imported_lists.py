"""The weapons and the spells of an import's row. Matching their names is slow, so it is done before the transaction."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from bot import names
from bot.errors import InvalidOption, Refusal
from bot.game.characters import armoury
from bot.game.effects import spell_choices
from bot.game.foe_kinds import FoeKinds
from bot.game.table import Table
from bot.models import limits
from bot.models.characters import Character, Sheet
from bot.models.weapons import Carried
from bot.spreadsheets.rows import Item, Row

_NO_NAMES = re.compile(r"[\W\d]*|yes|no")
"""Some sheets keep the number of spells at each level under that heading, like 3/2/1."""


class Lists:
    """What a row does to the lists of one who carries `before`, with every problem in them."""

    def __init__(self, table: Table, kinds: FoeKinds, row: Row, before: tuple[Carried, ...]) -> None:
        self.before = before
        self.problems: list[tuple[Item, str]] = []
        self.notes: list[str] = []
        self._weapons = armoury.Rearming(before, kinds, self.notes)
        self._spells: tuple[str, ...] | None = None
        self._read_weapons(row.listed("weapons"))
        self._read_spells(table, row.listed("spells"))

    @contextmanager
    def _noting(self, item: Item) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.problems.append((item, refusal.problem if isinstance(refusal, InvalidOption) else str(refusal)))

    def _read_weapons(self, items: list[Item]) -> None:
        most = limits.WEAPONS_CARRIED
        for item in items[:most]:
            with self._noting(item):
                self._weapons.add(item.text)
        if len(items) > most:
            self.problems.append((items[most], f"a character carries at most {most}."))

    def _read_spells(self, table: Table, items: list[Item]) -> None:
        for item in items:
            if _NO_NAMES.fullmatch(names.fold(item.text)):
                self.notes.append("A cell of spells that names none, such as 3/2/1, is passed over.")
                continue
            with self._noting(item):
                spells = spell_choices.typed(table, Sheet(spells=item.text).spells or "", self.notes)
                self._spells = (*(self._spells or ()), *spells)
            if len(self._spells or ()) > limits.SPELLS_KNOWN:
                self.problems.append((item, f"a character has at most {limits.SPELLS_KNOWN} spells."))
                return
        if self._spells:
            self.notes += spell_choices.only_announced(table, self._spells)

    def apply(self, character: Character) -> None:
        self._weapons.apply(character)
        if self._spells is not None:
            character.spells = self._spells
