"""Who follows whom, and the player that they share."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from bot import names
from bot.errors import InvalidOption
from bot.game import roster
from bot.game.table import Table
from bot.models.characters import Character


def attach(table: Table, henchman: Character, master: Character) -> None:
    above: Character | None = master
    for _ in table.characters:
        if above is henchman:
            raise InvalidOption("henchman_of", f"{henchman.name} cannot end up as their own henchman.")
        above = above and roster.master_of(table, above)
    henchman.henchman_of = master.id


def share_players(
    table: Table, *, attached: Iterable[Character], handed_over: Iterable[Character], staying: Collection[int] = ()
) -> list[Character]:
    """Gives their master's player to henchmen who have none, and returns those who got one.

    That is for those who were just `attached`, and for the henchmen of any who were just `handed_over` to a player.
    It goes on down to their own henchmen, but stops at those whose ids are `staying`.
    """
    followers: defaultdict[int | None, list[Character]] = defaultdict(list)
    for character in table.characters:
        followers[character.henchman_of].append(character)
    waiting = [*attached, *(henchman for master in handed_over for henchman in followers[master.id])]
    given = []
    while waiting:
        henchman = waiting.pop(0)
        master = roster.master_of(table, henchman)
        if henchman.player or henchman.id in staying or not (master and master.player):
            continue
        henchman.player = master.player
        if henchman.lent_to == henchman.player:
            henchman.lent_to = None
        given.append(henchman)
        waiting += followers[henchman.id]
    return given


def brought_along(henchmen: Collection[Character]) -> list[str]:
    who = names.listed(henchman.name for henchman in henchmen)
    return [f"A henchman who had no player takes their master's: {who}."] if henchmen else []
