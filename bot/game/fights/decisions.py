"""Whether a fight is decided, so that the DM can be offered its end."""

from bot.combat import effects, order
from bot.game import roster
from bot.game.table import Table
from bot.models.fights import Decision, Fight, Fighter
from rules import Trait


def _is_overcome(table: Table, who: Fighter) -> bool:
    """Whether they are down, helpless or charmed. A net or a stun is soon got over, and decides nothing."""
    return not who.standing or any(
        effect.rule and (Trait.HELPLESS in effect.rule.traits or effect.rule.name == effects.CHARMED)
        for effect in effects.borne_by(table, who)
    )


def _of_the_foes(table: Table, fight: Fight) -> Decision | None:
    """A fight that has had no foes yet is still waiting for them."""
    foes = [foe for foe in table.foes(fight) if foe.hostile]
    if not all(_is_overcome(table, foe) for foe in foes):
        return None
    if left := {foe.id for foe in foes if foe.in_play}:
        return Decision.FOES_CHARMED if left <= effects.charmed(table) else Decision.FOES_HELPLESS
    return Decision.FOES_GONE if foes or roster.has_lost_a_foe(table, fight) else None


def _of_the_party(table: Table, fight: Fight) -> Decision | None:
    """Allies count, since they fight on when the party has fallen."""
    fallen = []
    for character in table.characters:
        if (character.in_play or character.dead) and order.slot_of(table, fight, character):
            if not _is_overcome(table, character):
                return None
            fallen.append(character)
    allies = [foe for foe in table.foes(fight) if foe.ally]
    if not fallen or not all(_is_overcome(table, ally) for ally in allies):
        return None
    ours: list[Fighter] = [*fallen, *allies]
    return Decision.PARTY_HELPLESS if any(who.standing for who in ours) else Decision.PARTY_DOWN


def of(table: Table, fight: Fight) -> Decision | None:
    """Every action asks this, so each side is looked through only as far as the first who can fight."""
    return _of_the_foes(table, fight) or _of_the_party(table, fight)
