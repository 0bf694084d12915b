"""The attacks that /odds describes for one character. They are aimed and planned just as /attack's are."""

import re
from collections.abc import Sequence
from dataclasses import replace

import rules
from bot import names
from bot.combat import figures, planning, targeting
from bot.errors import NeedsTarget, Refusal
from bot.game import bestiary, permissions, roster
from bot.game.attacks import aiming
from bot.game.table import Table
from bot.models.attacks import Aim, AttackRequest, AttackRoll, Target
from bot.models.characters import Character
from bot.models.fighters import CATALOGUE
from bot.models.fights import Fighter
from bot.models.foes import Foe, KnownCreature
from bot.models.odds import CharacterPlans, OddsRequest, PlannedAttack
from bot.models.questions import TwoReadings
from rules import ArmourClass, Weapon

# The same for every hidden foe, so that the choice gives nothing away.
RANGE_OF_ACS = (9, 7, 5, 3, 1)

_ACTIONS_RECALLED = 200

Aimed = list[tuple[Aim, Target]]


def rolls_in_the_open(table: Table, who: Fighter, target_id: int | None) -> list[AttackRoll]:
    """Their recent attacks on that target, as far as the players have seen them."""
    actions = table.history.page(table.action_number, _ACTIONS_RECALLED, newer=False, character_id=who.id)
    rolls = (roll for action in actions if not (action.private or action.void) for roll in action.attacks)
    return [roll for roll in rolls if roll.aim.target_id == target_id]


def as_players_know(aim: Aim, target: Target, rolls: Sequence[AttackRoll]) -> Target:
    """Without its defences, and with no more of a foe's kind and size than its name and these `rolls` have shown."""
    target = replace(target, needs_magic=0, half_from=())
    if target.kind != "foe" or aim.target_id is None:
        return target
    strikes = [(roll, strike) for roll in rolls for strike in roll.strikes]
    bonuses = (s.weapon.against for roll, s in strikes if roll.target.is_favoured_by(s.weapon))
    seen_large = any(
        roll.target.large and roll.aim.large is None and s.damage and s.weapon.damage != s.weapon.damage_large
        for roll, s in strikes
    )
    large = target.large and (aim.large is not None or seen_large or not target.hidden)
    called = re.sub(r" \d+$", "", target.name)
    return replace(target, large=large, kinds=(called, *{bonus.foe for bonus in bonuses if bonus}))


def planned(table: Table, who: Fighter, aim: Aim, target: Target) -> PlannedAttack:
    weapons = aiming.require_armed(who, aim)
    rate = figures.attacks_a_round(table, who, weapons[0])
    return PlannedAttack(planning.plan(table, who, aim, target), tuple(weapons), rate, weapons[0] == who.held_weapon)


def usable_weapons(table: Table, character: Character) -> list[Weapon]:
    """The one in hand comes first. Someone with no weapon that they may use is shown punching."""
    held = character.held_weapon
    at_hand = [held, *(weapon for weapon in character.own_weapons.values() if weapon.name != held.name)]
    return [weapon for weapon in at_hand if figures.may_use(table, character, weapon)] or [CATALOGUE[rules.FISTS]]


def _aims(table: Table, character: Character, request: OddsRequest, victim: Fighter | None = None) -> list[Aim]:
    asked = AttackRequest(target=request.target, ac=request.ac, depth=request.depth)
    aims = [aiming.take_aim(table, character, asked, victim, weapon) for weapon in usable_weapons(table, character)]
    aiming.require_target(table, character, aims[0])
    # A victim is one of several who are alike, for whom the depth of any will do.
    aims = [aiming.with_depth(table, character, aim, asked, any_target=victim is not None) for aim in aims]
    return targeting.within_reach(table, character, aims)


def _aimed(table: Table, character: Character, aims: list[Aim], target: Target) -> Aimed:
    if not permissions.is_dm(table):
        target = as_players_know(aims[0], target, rolls_in_the_open(table, character, aims[0].target_id))
    return [(aim, target) for aim in aims]


def aims_of(table: Table, character: Character, request: OddsRequest, victim: Fighter | None = None) -> Aimed:
    """With each of their weapons that can reach, the aim of /attack with the same options."""
    aims = _aims(table, character, request, victim)
    return _aimed(table, character, aims, planning.target_of(table, aims[0]))


def _notes_on_reach(table: Table, character: Character, aimed: Aimed) -> tuple[str, ...]:
    shown = {aim.weapon for aim, _ in aimed}
    left_out = [str(weapon) for weapon in usable_weapons(table, character) if character.key_of(weapon) not in shown]
    return (f"Left out, as only missiles reach into the water: {names.listed(left_out)}.",) if left_out else ()


def known_creatures(table: Table) -> dict[str, KnownCreature]:
    """The DM's own creatures are a surprise until they are met."""
    return bestiary.creatures(table) if permissions.is_dm(table) else dict(bestiary.built_in(table.setup.tables))


def as_target(creature: KnownCreature | Foe) -> Target:
    """The creature as it would be once it was added to a fight."""
    return planning.defended(
        Target(creature.name, "foe", ArmourClass(creature.ac), creature.large, hidden=True, kinds=creature.kinds),
        creature.powers,
    )


def aimed_afresh(table: Table, character: Character, depth: int | None, target: Target) -> Aimed:
    """Their aims at a foe who is not in the fight, and so cannot be named as a target."""
    aims = _aims(table, character, OddsRequest(ac=RANGE_OF_ACS[0], depth=depth))
    return _aimed(table, character, [replace(aim, ac=None) for aim in aims], target)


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
        if request.ac is not None or isinstance(refusal, TwoReadings):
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
        if aim.target_id is not None:
            notes += ("Its size, and any kind that its name does not give, count once your attacks have shown them.",)
        return CharacterPlans(target.name, _over_the_range(table, character, aimed), notes)
    name = aim.label if target.kind == "label" else target.name
    return CharacterPlans(name, (tuple(planned(table, character, *pair) for pair in aimed),), notes)
