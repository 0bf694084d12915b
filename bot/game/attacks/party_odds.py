"""Whether /odds means the whole party, and the attacks that it describes when it does."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from bot import names
from bot.combat import planning
from bot.errors import Refusal
from bot.game import permissions, roster
from bot.game.attacks import odds
from bot.game.table import Table
from bot.models.attacks import Aim, Target
from bot.models.characters import Character
from bot.models.encounters import PreparedGroup, find_encounter, gathered
from bot.models.foes import Foe, KnownCreature
from bot.models.odds import CharacterPlans, MemberPlans, OddsRequest, PartyPlans, PlannedAttack
from bot.names import Label

# Each kind of foe takes a card of its own.
_KINDS_SHOWN = 4


def _party(table: Table) -> list[Character]:
    if not table.characters:
        raise Refusal(f"There is no party yet. Add a character with {roster.how_to_add(table)}")
    if party := [character for character in table.characters if character.standing]:
        return party
    states = "down, dead or away" if any(character.dead for character in table.characters) else "down or away"
    raise Refusal(f"Everyone is {states}. For one character's odds, name them with the character option.")


def _left_out(table: Table) -> tuple[str, ...]:
    absent = [
        f"{who.name} ({'dead' if who.dead else 'down' if who.in_play else 'away'})"
        for who in table.characters
        if not who.standing
    ]
    return (f"Left out: {names.listed(absent)}.",) if absent else ()


def _threat(table: Table, foe: Foe | None, character: Character) -> PlannedAttack | None:
    if foe is None or not foe.can_attack or character.land_ac is None:
        return None
    aim = Aim(character.id, weapon=foe.wielded)
    return odds.planned(table, foe, aim, planning.target_of(table, aim))


def _members(table: Table, aims_of: Callable[[Character], odds.Aimed], foe: Foe | None) -> tuple[MemberPlans, ...]:
    """Plans everyone's attacks. A depth is for those who shoot or are on deck, since the others close in."""

    def planned(who: Character, aim: Aim, target: Target) -> PlannedAttack:
        closes_in = who.position == "water" and not planning.strikes_of(who, aim)[0].ranged
        return odds.planned(table, who, replace(aim, depth=0) if closes_in else aim, target)

    return tuple(
        MemberPlans(tuple(planned(who, *pair) for pair in aims_of(who)), _threat(table, foe, who))
        for who in _party(table)
    )


def _against_foes(table: Table, alike: Sequence[Foe], depth: int | None) -> PartyPlans:
    members = _members(table, lambda who: odds.aims_of(table, who, OddsRequest(depth=depth), alike[0]), alike[0])
    hit_points = Fraction(sum(foe.hp_left for foe in alike))
    return PartyPlans(tuple(foe.name for foe in alike), hit_points, members, _left_out(table))


def _against_creature(table: Table, creature: KnownCreature, depth: int | None) -> PartyPlans:
    foe = Foe(fight_id=0, name=creature.name, hp=1, **creature.figures())
    members = _members(table, lambda who: odds.aimed_afresh(table, who, depth, odds.as_target(creature)), foe)
    hit_points = Fraction(creature.hit_points.lowest + creature.hit_points.highest, 2)
    return PartyPlans((creature.name,), hit_points, members, _left_out(table))


def _against_the_fight(table: Table, foes: Sequence[Foe], depth: int | None) -> list[PartyPlans]:
    someone = _party(table)[0]
    kinds: dict[object, list[Foe]] = {}
    for foe in foes:
        target = replace(planning.target_of(table, Aim(foe.id)), name="", hidden=False)
        threat = _threat(table, foe, someone)
        lines = (threat.roll.attacker, threat.roll.hit_modifiers, threat.roll.damage_modifiers) if threat else None
        kinds.setdefault((target, foe.thac0, foe.routine, foe.style, foe.wielded, lines), []).append(foe)
    groups = list(kinds.values())
    plans = [_against_foes(table, alike, depth) for alike in groups[:_KINDS_SHOWN]]
    if rest := [alike[0].name for alike in groups[_KINDS_SHOWN:]]:
        note = f"Not shown: {names.listed(rest)}. Name one, as in /odds target:{rest[0]}"
        plans[-1] = replace(plans[-1], notes=(*plans[-1].notes, note))
    return plans


def _for_the_dm(table: Table, request: OddsRequest) -> list[PartyPlans]:
    """The whole party's odds. The list is empty if a DM who also plays a character is asking about that one."""
    plays = roster.default_character(table) is not None
    foes = [foe for foe in table.foes(table.fight) if foe.in_play and foe.hostile]
    if request.ac is not None:
        targets = (request.target,) if request.target else ()
        aims_of = partial(odds.aims_of, table, request=request)
        return [] if plays else [PartyPlans(targets, None, _members(table, aims_of, None), _left_out(table))]
    if request.target is None:
        if not foes and not plays:
            raise Refusal("There are no foes here. Name a creature or an AC, as in /odds target:Giant crab")
        return _against_the_fight(table, foes, request.depth) if foes else []
    present, creatures = roster.by_name(foes), odds.known_creatures(table)
    if foe := names.find_whole_name(request.target, present, Label.FIGHTER):
        return [_against_foes(table, [foe], request.depth)]
    creature = names.find_whole_name(request.target, creatures)
    matching = [present[name] for name in names.containing(request.target, present)]
    if matching:
        return _against_the_fight(table, matching, request.depth)
    if creature is None and plays and not names.containing(request.target, creatures):
        return []
    creature = creature or names.require_one(request.target, creatures, "foe or creature", "Give its ac instead.")
    return [_against_creature(table, creature, request.depth)]


def _require_no_encounter(table: Table, target: str) -> None:
    """Odds are against one kind of foe, so a prepared encounter is for a rehearsal."""
    encounter = find_encounter(target, gathered(table.ledger.all(PreparedGroup)))
    if encounter and not names.find_whole_name(
        target, roster.fighters(table, table.fight) | odds.known_creatures(table)
    ):
        raise Refusal(
            f"{encounter.name} is a prepared encounter, and /odds weighs one kind of foe. "
            f"To see how the whole fight would go: /fight rehearse name:{encounter.name}"
        )


def plan_odds(table: Table, request: OddsRequest) -> CharacterPlans | list[PartyPlans]:
    if permissions.is_dm(table) and request.target and request.ac is None:
        _require_no_encounter(table, request.target)
    if permissions.is_dm(table) and request.character is None and (plans := _for_the_dm(table, request)):
        return plans
    character = roster.find_character(table, request.character)
    if character.dead:
        raise Refusal(roster.out_of_play(character))
    return odds.plan_for(table, character, request)
