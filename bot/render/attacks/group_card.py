"""One card for many attackers. It is arranged by target, so that each player finds their own few lines."""

from collections import defaultdict

from bot.models.actions import Action
from bot.models.attacks import AttackRoll
from bot.models.group_attacks import GroupAttack
from bot.models.phrases import numbered, paragraphs
from bot.names import clip
from bot.render.attacks import card, riders
from bot.render.attacks.strikes import strike_line
from bot.render.attacks.target_number import needs_line
from bot.render.controls import why_and_undo
from bot.render.reply import DESCRIPTION_LENGTH, Colour, Reply, fit
from bot.render.text import HEALTH_MARKS, escape, progress_line

_HITS_NAMED = 4
_MISSES_SHOWN = 10
_STRIKES_IN_FULL = 12
_PHONE_LINE = 46


def _hits(rolls: list[AttackRoll], *, one_attacker: bool) -> list[str]:
    hits = [(roll, strike) for roll in rolls for strike in roll.strikes if strike.damage]
    if len(hits) > _HITS_NAMED:
        attackers = numbered(list(dict.fromkeys(roll.attacker_name for roll, _ in hits)))
        return [f"{len(hits)} hits, by {escape(clip(attackers, 120))}"]
    return [
        f"{escape(str(strike.weapon) if one_attacker else roll.attacker_name)} rolled {strike.verdict.d20}: "
        f"**{strike.damage.total}** damage"
        for roll, strike in hits
        if strike.damage
    ]


def _misses(rolls: list[AttackRoll]) -> list[str]:
    faces = [str(strike.verdict.d20) for roll in rolls for strike in roll.strikes if not strike.verdict.hit]
    count = "1 miss" if len(faces) == 1 else f"{len(faces)} misses"
    return [f"{count} (rolled {', '.join(faces)})" if len(faces) <= _MISSES_SHOWN else count] if faces else []


def _party_strikes(rolls: list[AttackRoll]) -> list[str]:
    """Characters' strikes at a hidden foe, each with the ACs that it reaches, while they are few enough to read."""
    strikes = [(roll, strike) for roll in rolls for strike in roll.strikes]
    if not rolls[0].target.hidden or any(roll.attacker.foe for roll in rolls) or len(strikes) > _STRIKES_IN_FULL:
        return []
    return [strike_line(roll, strike, roll.attacker_name) for roll, strike in strikes]


def _target_block(rolls: list[AttackRoll], *, one_attacker: bool) -> str:
    target, dealt = rolls[0].target, sum(roll.dealt for roll in rolls)
    health = next((roll.health for roll in reversed(rolls) if roll.health), None)
    heading = f"**{escape(target.name)}** " + (
        f"takes **{dealt}**" if dealt else "takes no damage" if any(roll.hits for roll in rolls) else "is not hit"
    )
    if health:
        heading += f" · {HEALTH_MARKS.get(health.word, '')}{health}"
    needs = {needs_line(roll, strike) for roll in rolls for strike in roll.strikes}
    terms = [line for line in needs if line] if len(needs) == 1 else []
    stun = [line for roll in rolls if (line := card.stun_line(roll))][:1]
    closing = [*_misses(rolls), *terms]
    if len(together := " · ".join(closing)) <= _PHONE_LINE:
        closing = [together]
    in_full = _party_strikes(rolls)
    details = [*(terms if in_full else [*_hits(rolls, one_attacker=one_attacker), *closing]), *stun]
    details += [*card.defence_lines(rolls), *riders.card_lines(rolls)]
    return "\n".join([heading, *in_full, *(f"↳ {detail}" for detail in details if detail)])


def _learning(rolls: tuple[AttackRoll, ...]) -> list[str]:
    latest = {roll.attacker_id: roll for roll in rolls if roll.earned}
    return [
        f"**{escape(roll.attacker_name)}** learns: {progress_line(roll.house, roll.swings_after)}"
        for roll in latest.values()
    ]


def group_card(action: Action, together: GroupAttack) -> Reply:
    by_target: dict[int | None, list[AttackRoll]] = defaultdict(list)
    for roll in together.rolls:
        by_target[roll.aim.target_id].append(roll)
    one_attacker = len({roll.attacker_id for roll in together.rolls}) == 1
    blocks = [_target_block(rolls, one_attacker=one_attacker) for rolls in by_target.values()]
    if remarks := [*_learning(together.rolls), *map(escape, together.notes)]:
        blocks.append("\n".join(remarks))
    # The blank lines go in after fitting, so that they are not counted among what is left out.
    fitted = fit(blocks, DESCRIPTION_LENGTH - len(blocks), "…and {count} more, under Why?")
    hurt = [roll for roll in together.rolls if roll.hits]
    colour = Colour.DANGER if any(roll.target.kind == "character" for roll in hurt) else Colour.HIT
    return Reply(
        escape(together.headline),
        paragraphs([block] for block in fitted),
        footer=f"#{action.number}{' · fixed by the DM' if together.fixed else ''}",
        colour=colour if hurt else Colour.MISS,
        buttons=why_and_undo(action.interaction_id),
        card_of=action.interaction_id,
    )
