"""The attacks that /odds describes for one character. They are aimed and planned just as /attack's are."""

from dataclasses import replace

import rules
from bot import names
from bot.combat import figures, planning, targeting
from bot.errors import NeedsTarget, Refusal
from bot.game import bestiary, permissions, roster
from bot.game.attacks import aiming
from bot.game.table import Table
from bot.models.attacks import Aim, AttackRequest, Target
from bot.models.characters import Character
from bot.models.fighters import CATALOGUE
from bot.models.fights import Fighter
from bot.models.foes import Foe, KnownCreature
from bot.models.odds import CharacterPlans, OddsRequest, PlannedAttack
from rules import ArmourClass, Weapon

# The same for every hidden foe, so that the choice gives nothing away.
RANGE_OF_ACS = (9, 7, 5, 3, 1)

Aimed = list[tuple[Aim, Target]]


def planned(table: Table, who: Fighter, aim: Aim, target: Target) -> PlannedAttack:
    weapons = aiming.require_armed(who, aim)
    if not permissions.is_dm(table):
        # A player learns of a defence only when it acts.
        target = replace(target, needs_magic=0, half_from=())
    rate = figures.attacks_a_round(table, who, weapons[0])
    return PlannedAttack(planning.plan(table, who, aim, target), tuple(weapons), rate, weapons[0] == who.held_weapon)


def usable_weapons(table: Table, character: Character) -> list[Weapon]:
    """The one in hand comes first. Someone with no weapon that they may use is shown punching."""
    held = character.held_weapon
    at_hand = [held, *(weapon for weapon in character.own_weapons.values() if weapon.name != held.name)]
    return [weapon for weapon in at_hand if figures.may_use(table, character, weapon)] or [CATALOGUE[rules.FISTS]]


def aims_of(table: Table, character: Character, request: OddsRequest, victim: Fighter | None = None) -> Aimed:
    """With each of their weapons that can reach, the aim of /attack with the same options."""
    asked = AttackRequest(target=request.target, ac=request.ac, depth=request.depth)
    aims = [aiming.take_aim(table, character, asked, victim, weapon) for weapon in usable_weapons(table, character)]
    aiming.require_target(table, character, aims[0])
    target = planning.target_of(table, aims[0])
    return [(aim, target) for aim in targeting.within_reach(table, character, aims)]


def _notes_on_reach(table: Table, character: Character, aimed: Aimed) -> tuple[str, ...]:
    shown = {aim.weapon for aim, _ in aimed}
    left_out = [str(weapon) for weapon in usable_weapons(table, character) if character.key_of(weapon) not in shown]
    notes = [f"Left out, as only missiles reach into the water: {names.listed(left_out)}."] if left_out else []
    if any(targeting.needs_depth(table, character, aim) for aim, _ in aimed):
        notes.append("No depth was given, so these shots cross no water.")
    return tuple(notes)


def known_creatures(table: Table) -> dict[str, KnownCreature]:
    """The DM's own creatures are a surprise until they are met."""
    is_dm = permissions.is_dm(table)
    return {name: creature for name, creature in bestiary.creatures(table).items() if is_dm or not creature.id}


def as_target(creature: KnownCreature | Foe) -> Target:
    """The creature as it would be once it was added to a fight."""
    return planning.defended(
        Target(creature.name, "foe", ArmourClass(creature.ac), creature.large, hidden=True, kinds=creature.kinds),
        creature.powers,
    )


def aimed_afresh(table: Table, character: Character, depth: int | None, target: Target) -> Aimed:
    """Their aims at a foe who is not in the fight, and so cannot be named as a target."""
    aimed = aims_of(table, character, OddsRequest(ac=RANGE_OF_ACS[0], depth=depth))
    return [(replace(aim, ac=None), target) for aim, _ in aimed]


def _creature_instead(table: Table, typed: str, refusal: Refusal) -> KnownCreature:
    """What /attack cannot be aimed at may still be a creature of the bestiary."""
    creatures = known_creatures(table)
    if creature := names.find_whole_name(typed, creatures):
        return creature
    here = list(roster.fighters(table, table.fight))
    if not isinstance(refusal, NeedsTarget) or names.containing(typed, here):
        raise Refusal(str(refusal))
    if creature := names.find_by_fragment(typed, creatures):
        return creature
    nearest = names.nearest(typed, [*here, *creatures])
    raise Refusal(f"There is no foe or creature called {names.quoted(typed)}.{nearest} Give its ac instead.")


def _over_the_range(table: Table, character: Character, aimed: Aimed) -> tuple[tuple[PlannedAttack, ...], ...]:
    return tuple(
        tuple(planned(table, character, aim, replace(target, ac=ArmourClass(ac))) for aim, target in aimed)
        for ac in RANGE_OF_ACS
    )


def plan_for(table: Table, character: Character, request: OddsRequest) -> CharacterPlans:
    notes: tuple[str, ...] = ()
    try:
        aimed = aims_of(table, character, request)
    except Refusal as refusal:
        if request.ac is not None:
            raise
        if request.target is None:
            if not isinstance(refusal, NeedsTarget):
                raise
            aimed = aimed_afresh(table, character, request.depth, Target("", "foe", ArmourClass(0)))
            note = f"{character.name} has no target, so these odds are against a foe of each AC."
            notes = (note, *_notes_on_reach(table, character, aimed))
            return CharacterPlans(None, _over_the_range(table, character, aimed), notes)
        creature = _creature_instead(table, request.target, refusal)
        aimed = aimed_afresh(table, character, request.depth, as_target(creature))
        notes = (f"This is the bestiary's {creature.name}, as it would be in a fight.",)
    aim, target = aimed[0]
    notes += _notes_on_reach(table, character, aimed)
    if target.hidden and not permissions.is_dm(table):
        notes += ("Its AC is a secret, so here is a range.",)
        return CharacterPlans(target.name, _over_the_range(table, character, aimed), notes)
    name = aim.label if target.kind == "label" else target.name
    return CharacterPlans(name, (tuple(planned(table, character, *pair) for pair in aimed),), notes)
