"""What a campaign's own creature learns when foes of its kind are edited."""

from collections.abc import Collection, Sequence

from bot import names
from bot.game.table import Table
from bot.models.foes import Foe, KnownCreature, Placed

_LEARNED = {"thac0": "thac0", "damage": "routine", "powers": "powers", "spells": "spells", "type": "creature_type"}
"""The options that it learns from, and their fields."""
_OF_AN_ATTACK = ("thac0", "damage")
_WORDS = {
    "thac0": "this attack",
    "damage": "this attack",
    "powers": "these powers",
    "spells": "these spells",
    "type": "this type",
}
_NOT_OF_THE_CREATURE = ("reveal", "ally", "place", "rank", "name", "initiative")


def teach(
    table: Table, kind: str, edited: Placed, fellows: Sequence[Placed], options: Collection[str], whom: str
) -> list[str]:
    """It learns what was corrected on every one of it, and a THAC0 or damage that it lacked.

    `fellows` are those of its kind that were not edited, and `whom` names those that were.
    """
    creature = names.find_exact(kind, {known.name: known for known in table.ledger.all(KnownCreature)})
    if creature is None:
        return []
    learned = {
        option: field
        for option, field in _LEARNED.items()
        if option in options and (not fellows or (option in _OF_AN_ATTACK and getattr(creature, field) in (None, ())))
    }
    values = {field: getattr(edited, field) for field in learned.values()}
    creature.update(values)
    for fellow in fellows:
        if isinstance(fellow, Foe):
            fellow.update({field: value for field, value in values.items() if getattr(fellow, field) in (None, ())})
    what = dict.fromkeys(_WORDS[option] for option in learned)
    notes = [f"Every {creature.name} will have {' and '.join(what)} from now on."] if learned else []
    if set(options) - {*learned, *_NOT_OF_THE_CREATURE}:
        changes = "The other changes are" if learned else "This change is"
        notes.append(f"{changes} for {whom} alone. To correct the creature, give /fight add its ac and hp again.")
    return notes
