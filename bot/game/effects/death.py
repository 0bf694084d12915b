"""Dead, which is added and removed like an effect but kept on the sheet."""

from collections.abc import Collection

from bot import names
from bot.combat import effects, order, outcomes
from bot.errors import Refusal
from bot.game import joining, journal, name_lists, permissions
from bot.game.table import Table
from bot.models.actions import ActionKind, Done
from bot.models.characters import Character
from bot.models.effects import EffectRequest, RemovalRequest
from bot.models.fights import Fighter
from bot.models.foes import Foe
from bot.models.resolutions import TargetResult

DEAD = "Dead"


def by_label(table: Table) -> dict[str, Character]:
    """The dead characters, as /effect remove suggests them."""
    return {f"{DEAD} on {who.name}": who for who in table.characters if who.dead}


def is_meant(table: Table, typed: str) -> bool:
    return any(names.is_name_of(typed, name) for name in (DEAD, *by_label(table)))


def require_no_dead_character(targets: list[Fighter]) -> None:
    """A slain foe is another matter, since healing brings it back."""
    for who in targets:
        if isinstance(who, Character) and who.dead:
            raise Refusal(f"{who.name} is dead. The DM can raise them with /effect remove name:{DEAD} on:{who.name}")


def kill(table: Table, request: EffectRequest) -> Done:
    permissions.require_dm(table, "declare someone dead")
    if options := request.given("name", "on"):
        raise Refusal(f"{DEAD} has no figures, and stays until the DM removes it. Leave out {', '.join(options)}.")
    if request.on is None:
        raise Refusal("Who dies? Name them with the on option.")
    victims = name_lists.find(table, request.on)
    for who in victims:
        if who.dead:
            raise Refusal(f"{who.name} is dead already.")
        outcomes.apply(table, [outcomes.Death()], who)
    summary = f"{name_lists.named_briefly(victims)} die{'s' if len(victims) == 1 else ''}"
    has_a_sheet = any(isinstance(who, Character) for who in victims)
    notes = [f"Their sheet and tally stay. The DM can raise them with /effect remove name:{DEAD}"]
    return Done(journal.log(table, ActionKind.EFFECT, summary, victims), notes if has_a_sheet else [])


def _to_raise(table: Table, request: RemovalRequest) -> list[Fighter]:
    dead = by_label(table)
    if request.on is None:
        if not dead:
            raise Refusal("No character is dead. To bring back a slain foe, use /heal.")
        if chosen := names.find_whole_name(request.name, dead):
            return [chosen]
        if len(dead) > 1:
            choices = names.listed(who.name for who in dead.values())
            raise Refusal(f"Who is raised? Name them with the on option. These are dead: {choices}.")
        return list(dead.values())
    raised = []
    for who in name_lists.find(table, request.on):
        if not who.dead:
            raise Refusal(f"{who.name} is not dead.")
        if isinstance(who, Foe) and who.wounds >= who.hp:
            raise Refusal(f"{who.name} is dead for want of hit points. /heal brings it back.")
        raised.append(who)
    return raised


def raise_up(table: Table, request: RemovalRequest) -> Done:
    """It heals nothing."""
    permissions.require_dm(table, "raise the dead")
    raised, notes = _to_raise(table, request), []
    for who in raised:
        who.update({"killed": False} if isinstance(who, Foe) else {"dead": False, "died_of_wounds": False})
        outcomes.bind_wounds(table, who)
        effects.end_grabs(table, who)
        for effect in effects.layers(table, who):
            effect.active = not effect.fatal
        # One who died in a fight has kept their place in it. Any other is announced as a latecomer.
        if who.in_play and any(order.slot_of(table, fight, who) for fight in table.fights):
            notes.append(f"{who.name} rejoins the fight.")
        elif isinstance(who, Character):
            notes += joining.join_nearby(table, who)
        if who.down:
            notes.append(f"{who.name} is still down, at {(who.hp or 0) - who.wounds}/{who.hp} hp, until healed.")
    summary = f"{name_lists.is_or_are(raised)} raised from the dead"
    return Done(journal.log(table, ActionKind.EFFECT, summary, raised), notes)


Vitals = dict[int, tuple[int | None, int, bool]]
"""By character: their hit points, their wounds, and whether they are down."""


def vitals(table: Table) -> Vitals:
    return {who.id: (who.hp, who.wounds, who.down) for who in table.characters}


def follow_hit_points(table: Table, before: Vitals, also: Collection[int] = ()) -> list[TargetResult]:
    """Brings Bleeding and death up to date for those whose hit points have changed, and `also` for these."""
    results = []
    for who in table.characters:
        hp, wounds, was_down = before.get(who.id, (None, 0, False))
        changed = (hp, wounds) != (who.hp, who.wounds) or who.id in also
        if changed and (events := outcomes.follow_hit_points(table, who, was_down=was_down)):
            results.append(outcomes.result_for(who, events))
    return results


def follow_an_edit(table: Table, before: Vitals) -> None:
    """Does the same after a sheet has been edited or imported, and has what came of it announced."""
    table.happened.at_turn_start += [("", result) for result in follow_hit_points(table, before)]
