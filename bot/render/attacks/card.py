"""The attack card."""

from collections.abc import Sequence

from bot.models.actions import Action
from bot.models.attacks import AttackRoll
from bot.names import counted
from bot.render.armour import armour_changes, armour_words
from bot.render.attacks import riders
from bot.render.attacks.learning import learning_lines
from bot.render.attacks.strikes import strike_lines
from bot.render.controls import AGAIN_BUTTON, custom_id, why_and_undo
from bot.render.reply import DESCRIPTION_LENGTH, Button, Colour, Reply, fit
from bot.render.text import escape, health_line
from rules import Cause


def armour_line(roll: AttackRoll) -> str | None:
    target = roll.target
    if target.kind == "character" and roll.aim.ac is None:
        return f"{escape(target.name)} is {armour_words(target.ac)}."
    changes = armour_changes(target.ac, hidden=target.hidden)
    return f"{escape(target.name)}'s AC is {changes}." if changes else None


def count_line(roll: AttackRoll) -> str | None:
    """Someone who has one attack a round, and makes one, needs no count."""
    if (count := roll.attack_count) is None or count.last == count.due == 1:
        return None
    which = f"attack {count.last}" if count.first == count.last else f"attacks {count.first} to {count.last}"
    surplus = count.last - count.due
    too_many = f": {'one' if surplus == 1 else surplus} too many" if surplus > 0 else ""
    return f"This round's {which} of {count.due}{too_many}."


def stun_line(roll: AttackRoll) -> str | None:
    return f"💫 {escape(roll.target.name)} is Reeling, and loses their next turn." if roll.stunned else None


def defence_lines(rolls: Sequence[AttackRoll]) -> list[str]:
    hits = (strike.damage for roll in rolls for strike in roll.strikes if strike.damage)
    labels = dict.fromkeys(line.label for hit in hits for line in hit.modifiers if line.cause == Cause.DEFENCE)
    return [f"🛡️ {escape(label.removeprefix('as ').capitalize())}." for label in labels]


def credit_line(roll: AttackRoll) -> str | None:
    unearned = any(strike.verdict.swing and not strike.earned for strike in roll.strikes)
    if roll.sparring:
        spent = " It earns no swing, as sparring earns no more than this campaign allows." if unearned else ""
        return f"Sparring deals no damage.{spent}"
    return "This earns no swing: in this campaign only a fight's foes count, not a typed AC." if unearned else None


def _kept_line(roll: AttackRoll) -> str | None:
    if not roll.kept_options:
        return None
    words = {
        "large": "a large target" if roll.target.large else "a target that is not large",
        "depth": f"{roll.aim.depth} ft of water",
        "stab": "only stabbing",
    }
    kept = ", ".join(f"{words[option]} (`{option}`)" for option in roll.kept_options)
    return f"Kept from the last attack: {kept}."


def _aftermath(roll: AttackRoll) -> list[str]:
    health = health_line(roll.target.name, roll.health) if roll.health else None
    remarks = [armour_line(roll), *defence_lines([roll]), health, stun_line(roll), *riders.card_lines([roll])]
    remarks += [count_line(roll), credit_line(roll), _kept_line(roll), *map(escape, roll.notes)]
    lines = [line for line in remarks if line]
    return [*lines, "", *learning_lines(roll)] if roll.learning else lines


def _colour(roll: AttackRoll) -> Colour:
    if roll.steps_gained:
        return Colour.EVENT
    if roll.hits:
        return Colour.DANGER if roll.attacker.foe else Colour.HIT
    return Colour.LEARNED if any(map(roll.taught, roll.strikes)) else Colour.MISS


def attack_card(action: Action, roll: AttackRoll) -> Reply:
    earned = f" · +{counted(roll.earned, 'swing')}" if roll.earned else ""
    aftermath = _aftermath(roll)
    room = DESCRIPTION_LENGTH - len("\n".join(aftermath)) - 2
    return Reply(
        escape(roll.headline),
        [*fit(strike_lines(roll), room, "…and {count} more lines, under Why?"), *aftermath],
        footer=f"#{action.number}{earned}{' · fixed by the DM' if roll.fixed else ''}",
        colour=_colour(roll),
        buttons=[
            Button("Again", custom_id(AGAIN_BUTTON, action.interaction_id), "primary"),
            *why_and_undo(action.interaction_id),
        ],
        card_of=action.interaction_id,
    )
