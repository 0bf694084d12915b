"""/character position: where characters are, and in which rank."""

from bot.errors import Refusal
from bot.game import joining, journal, name_lists, permissions, roster
from bot.game.table import Table
from bot.models.actions import ActionKind, Done
from bot.models.characters import Character, PositionRequest
from bot.models.fights import Fighter

_WORDS = {
    "water": "in the water",
    "dry": "out of the water",
    "away": "away",
    "front": "in the front rank",
    "rear": "in the rear",
}


def _named(table: Table, request: PositionRequest) -> tuple[list[Fighter], list[str]]:
    """The DM's `party` takes in allies. Where they cannot be moved, there is a note."""
    typed = request.character
    if typed is None or not name_lists.is_list_or_group(table, typed):
        return [roster.find_character(table, typed)], []
    named = name_lists.find(table, typed)
    creatures = [who for who in named if not isinstance(who, Character)]
    moves_allies = permissions.is_dm(table) and request.place != "away"
    moving = [who for who in named if moves_allies or isinstance(who, Character)]
    note = f"This moves only characters. The DM moves {name_lists.named_briefly(creatures)} with /fight edit."
    if not moving or any(who.hostile for who in creatures):
        raise Refusal(note)
    return moving, [note] if moving != named else []


def _stand(characters: list[Fighter], request: PositionRequest, *, already: bool = False) -> str:
    where = " and ".join(_WORDS[word] for word in (request.place, request.rank) if word)
    verb = "is" if len(characters) == 1 else "are"
    return f"{name_lists.named_briefly(characters)} {verb} {'already ' if already else ''}{where}"


def position(table: Table, request: PositionRequest) -> Done:
    if request.place is None and request.rank is None:
        raise Refusal("Give a place or a rank, as in /character position rank:rear")
    characters, notes = _named(table, request)
    moved = False
    for who in characters:
        permissions.require_control(table, who)
        place, rank = request.place or who.position, request.rank or who.rank
        moved |= (place, rank) != (who.position, who.rank)
        if place != who.position:
            who.last_aim = who.last_aim and who.last_aim.at_close_quarters()
        who.update({"position": place, "rank": rank})
        if request.place and isinstance(who, Character):
            notes += joining.join_nearby(table, who)
    if not moved and not table.happened.joined:
        raise Refusal("\n".join([f"{_stand(characters, request, already=True)}.", *notes]))
    if request.rank == "rear":
        notes.append("While the front stands, foes leave the rear alone, except for anyone who attacks in melee.")
    return Done(journal.log(table, ActionKind.CHARACTER, _stand(characters, request), characters), notes)
