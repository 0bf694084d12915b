"""Putting what the engine did into an attack's notes, and the attack into the history."""

from collections.abc import Collection

from bot.combat.attacks import Blow, Manner
from bot.combat.volleys import Volley
from bot.game import joining, journal, name_lists, permissions, roster
from bot.game.attacks import aiming
from bot.game.table import Table
from bot.models.actions import Action, ActionKind, Visibility
from bot.models.attacks import AttackRoll, KeptOption
from bot.models.fights import Fighter, name_of_turn
from bot.models.foes import Foe
from bot.models.group_attacks import GroupAttack
from rules import RuleSet

_KEPT: tuple[KeptOption, ...] = ("large", "depth", "stab")


def manner_of(table: Table, die: int | None = None, *, private: bool = False) -> Manner:
    """A private attack uses no turn, since the tick on the tracker would give it away."""
    return Manner(die, uses_turn=not private, recalls=permissions.is_dm(table))


def notes_on_aim(table: Table, who: Fighter, roll: AttackRoll) -> list[str]:
    """For a roll that a fix has pointed at another target."""
    notes = []
    if roll.aim.label and (alike := aiming.namesakes(table, who, roll.aim.label)):
        notes.append("No wound was recorded, because a name that comes with an ac is only a label.")
        if meant := next((other.name for other in alike if other.in_play), None):
            notes.append(f"To wound {meant}, fix it with target:{meant} and no ac.")
    return notes + _shortfalls(table, who, roll)


def _shortfalls(table: Table, who: Fighter, roll: AttackRoll) -> list[str]:
    """What the card must say, because the attack does less than it may seem to."""
    notes, aim, weapon, in_water = [], roll.aim, roll.strikes[0].weapon, roll.attacker.in_water
    if not roll.attacker.foe and aim.weapon != weapon.name:
        notes.append(f"{who.name} carries no {weapon}, so that bonus is only for this target.")
    if aim.stab and in_water:
        notes.append("stab does nothing in the water, where a weapon that can stab always does.")
    elif aim.stab and table.setup.rules == RuleSet.ADAPTATION:
        notes.append("stab does nothing in this campaign, which plays without drag.")
    if aim.depth and in_water and not weapon.ranged:
        notes.append(
            "depth is the water between you and the target, so this counts as a throw. For melee, give depth:0."
        )
    victim = table.fighter(aim.target_id)
    if isinstance(victim, Foe) and victim.ally and not who.hostile:
        notes.append(f"{victim.name} is an ally.")
    return notes


def _consequences(table: Table, blow: Blow) -> list[str]:
    name, weapon = blow.who.name, blow.roll.strikes[0].weapon.name.lower()
    notes = [f"{name} was too slow to act in this round."] if blow.too_slow else []
    if blow.readied:
        notes.append(f"Changing to the {weapon} readies it, so {name}'s initiative is now {blow.readied.count}.")
    notes += [f"The attack ends {name}'s {effect.name}." for effect in blow.broken]
    notes += map(joining.removal_note, blow.stayed_out)
    if blow.had_cast:
        notes.append(f"{name} has already {roster.what_was_cast(blow.who)} in this round.")
    return [*notes, roster.turn_note(table, blow.who)] if blow.ticked else notes


def _with_notes(table: Table, blow: Blow, typed: Collection[str] = _KEPT) -> AttackRoll:
    who, roll = blow.who, blow.roll
    as_before = [option for option in _KEPT if getattr(roll.aim, option) == getattr(blow.last_aim, option, None)]
    roll.kept_options = tuple(option for option in as_before if getattr(roll.aim, option) and option not in typed)
    roll.from_the_sheet = roll.strikes[0].weapon.name in who.own_weapons
    roll.notes = (*roster.hindrance_notes(table, who), *_shortfalls(table, who, roll), *_consequences(table, blow))
    return roll


def _waterline_note(table: Table, blow: Blow) -> str | None:
    target = table.fighter(blow.roll.aim.target_id)
    if target and blow.roll.melee and target.position != blow.who.position:
        where = "out of" if target.position == "dry" else "in"
        return f"{target.name} is {where} the water, and was taken to be within reach."
    return None


def _together(table: Table, volley: Volley) -> GroupAttack:
    attackers = list({who.id: who for who in (*(blow.who for blow in volley.blows), *volley.idle)}.values())
    notes = [f"{who.name} cannot act ({reason})." for who, reason in volley.stopped]
    if volley.idle:
        notes.append(f"That leaves nobody standing for {name_lists.named_briefly(volley.idle)} to attack.")
    notes += [f"No strike is left for {target.name}." for target in volley.spared]
    notes += [f"The attack ends {blow.who.name}'s {each.name}." for blow in volley.blows for each in blow.broken]
    notes += dict.fromkeys(note for blow in volley.blows if (note := _waterline_note(table, blow)))
    if len(attackers) == 1 and any(blow.ticked for blow in volley.blows):
        notes.append(roster.turn_note(table, attackers[0]))
    of_one_kind = len({who.kind for who in attackers}) == 1
    called = name_of_turn(attackers) if of_one_kind else name_lists.named_briefly(attackers)
    return GroupAttack(tuple(_with_notes(table, blow) for blow in volley.blows), called, tuple(notes))


def log(table: Table, done: Blow | Volley, typed: Collection[str] = (), *, private: bool = False) -> Action:
    """`typed` names the options that were given, so that the card can point out those that were only kept."""
    roll = _with_notes(table, done, typed) if isinstance(done, Blow) else _together(table, done)
    visibility = Visibility.PRIVATE if private else Visibility.PUBLIC
    return journal.log(table, ActionKind.ATTACK, roll.headline, roll.shares(), payload=roll, visibility=visibility)
