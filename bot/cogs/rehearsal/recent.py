"""What a rehearsal's card leads to: its details, and starting the fight."""

from collections import defaultdict
from typing import NamedTuple

from bot.cogs.fight import fight
from bot.cogs.fight.fight import FightRequest
from bot.cogs.foes import encounters
from bot.cogs.foes.figures import FoeRequest, group_for
from bot.errors import Refusal
from bot.table import permissions
from bot.table.table import Table
from bot.ui.reply import Reply

_KEPT_IN_A_SERVER = 5


class Rehearsed(NamedTuple):
    details: Reply
    typed: str
    """The foes as they were typed, if they were."""


class Recent:
    """Each server's latest rehearsals. They are only in memory, since a rehearsal stores nothing."""

    def __init__(self) -> None:
        self._by_server: defaultdict[int, dict[int, Rehearsed]] = defaultdict(dict)

    def keep(self, server_id: int, number: int, rehearsed: Rehearsed) -> None:
        earlier = list(self._by_server[server_id].items())[1 - _KEPT_IN_A_SERVER :]
        self._by_server[server_id] = {**dict(earlier), number: rehearsed}

    def _find(self, table: Table, number: int) -> Rehearsed:
        if (found := self._by_server[table.caller.guild_id].get(number)) is None:
            raise Refusal("I no longer have that rehearsal. Run /fight rehearse again.")
        return found

    def show_details(self, table: Table, number: int) -> Reply:
        permissions.require_dm(table, "see a rehearsal")
        return self._find(table, number).details

    def start_typed(self, table: Table, number: int) -> list[Reply]:
        permissions.require_dm(table, "start a fight")
        foes, _ = group_for(table, FoeRequest(creature=self._find(table, number).typed), on_trial=True)
        return fight.start_fight(table, FightRequest(), foes)


def start_prepared(table: Table, group_id: int) -> list[Reply]:
    permissions.require_dm(table, "start a fight")
    return fight.start_fight(table, FightRequest(name=encounters.group_of_button(table, group_id).encounter))
