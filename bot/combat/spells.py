"""What a spell does to its targets, as outcomes, and what casting it costs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.combat import effects, figures, order, outcomes, powers, turns
from bot.combat.outcomes import Defended, Harm, Healing, Outcome, PutOn, SavingThrow
from bot.combat.scene import Scene
from bot.models.effects import BorneEffect
from bot.models.events import Event, What
from bot.models.fights import WHOLE_TURN, Deeds, Fighter
from bot.models.foes import Foe
from bot.models.records import Operation
from bot.models.resolutions import Amount, TargetResult
from bot.models.spell_lists import castings_left
from rules import Cause, HitDice, Modifier, Power, SaveKind, SpellVersion


@dataclass(frozen=True)
class Casting:
    name: str
    version: SpellVersion | None
    """None for a spell that is only a clock."""
    level: int | None
    seconds: int | None
    """0 for a spell that does not last, and None for one that stays until it is removed."""
    adjusts_saves: bool = True
    """Whether the version is surely the caster's own, so that its adjustments to saves apply."""
    label: str | None = None
    """What it is on, if it has no targets."""


@dataclass
class Cast:
    """What came of a spell."""

    amounts: tuple[Amount, ...] = ()
    """One for all of its targets, or one for each missile."""
    results: list[TargetResult] = field(default_factory=list)
    band_rolls: list[tuple[HitDice, Amount]] = field(default_factory=list)
    """How many it could take hold on, for each band of hit dice that had a target in it."""
    opposed: list[Fighter] = field(default_factory=list)
    """Those of the other side who gained its opposing effect."""
    broken: list[BorneEffect] = field(default_factory=list)
    had_cast: bool = False
    had_attacked: bool = False
    ticked: bool = False
    """Whether it was a turn taken out of order."""
    crossed_off: bool = False
    """Whether it used up a casting of the caster's list."""


def _save_modifiers(casting: Casting, targets: int) -> tuple[Modifier, ...]:
    adjustment = casting.version.save_adjustment(targets) if casting.version and casting.adjusts_saves else 0
    return (Modifier(adjustment, f"for {targets} target{'' if targets == 1 else 's'}", Cause.SPELL),)


def _past_defences(casting: Casting, outcome: Outcome) -> Outcome:
    version = casting.version
    if version is None or not version.harmful:
        return outcome
    return Defended(outcome, spell=version, caster_level=casting.level)


def _hit_points(scene: Scene, caster: Fighter | None, casting: Casting, targets: Sequence[Fighter], cast: Cast) -> None:
    version = casting.version
    dice, missiles = (version.dice(casting.level), version.missiles(casting.level)) if version else (None, None)
    if version is None or dice is None or missiles is None:
        return
    cast.amounts = tuple(Amount.rolled(dice, scene.dice) for _ in range(missiles or 1))
    for index, who in enumerate(targets):
        theirs = cast.amounts[index :: len(targets)] if missiles else cast.amounts
        amount = sum(each.total for each in theirs)
        outcome: Outcome = Healing(amount) if version.heals else Harm(amount)
        if version.save:
            outcome = outcomes.save_for_half(SaveKind.SPELL, amount, _save_modifiers(casting, len(targets)))
        if not who.dead and (not theirs or (version.fire and who.position != "dry")):
            events = [Event(What.UNDER_WATER if theirs else What.NO_MISSILE)]
        else:
            events = outcomes.apply(scene, [_past_defences(casting, outcome)], who, caster)
        cast.results.append(outcomes.result_for(who, events))


def _allows_a_save(scene: Scene, version: SpellVersion, who: Fighter) -> bool:
    stature = figures.stature(scene, who)
    return version.save == "negates" and (stature is None or stature[0] >= version.save_from_level)


def _caught(scene: Scene, version: SpellVersion, targets: Sequence[Fighter], cast: Cast) -> set[int]:
    """Those whom the dice of its bands pick, the weakest first. Whoever is under its effect already comes last."""
    left = {
        who.id: figures.stature(scene, who) or (0, 0)
        for who in targets
        if not who.dead and not figures.is_beyond(scene, who, version)
    }
    under = {who.id for who in targets if any(version.effect in each.names for each in effects.borne_by(scene, who))}
    caught: set[int] = set()
    for most, dice in version.bands:
        if band := [each for each in left if left[each] <= (most.count, most.plus)]:
            cast.band_rolls.append((most, rolled := Amount.rolled(dice, scene.dice)))
            caught.update(sorted(band, key=lambda each: (each in under, left[each]))[: rolled.total])
            left = {each: stature for each, stature in left.items() if each not in band}
    return caught


def _lasting(scene: Scene, caster: Fighter | None, casting: Casting, targets: Sequence[Fighter], cast: Cast) -> None:
    version, known = casting.version, effects.known(scene)
    rule = known[version.effect] if version and version.effect else None
    effect = effects.begin(scene, casting.name, rule, casting.seconds, caster)
    if not targets:
        if casting.seconds:
            effects.add(scene, effect, label=casting.label, rule=None)
        return
    results = []
    caught = _caught(scene, version, targets, cast) if version and version.bands else {who.id for who in targets}
    for who in targets:
        if who.id not in caught and not who.dead:
            # This reads the same as an immunity, so that it tells nobody a foe's hit dice.
            results.append(outcomes.result_for(who, [Event(What.IMMUNE)]))
            continue
        outcome: Outcome = PutOn(effect)
        if version and _allows_a_save(scene, version, who):
            modifiers = _save_modifiers(casting, len(targets))
            outcome = SavingThrow(SaveKind.SPELL, (outcome,), modifiers=modifiers, nature=version.nature)
        results.append(
            outcomes.resolve(scene, outcome if cast.amounts else _past_defences(casting, outcome), who, caster)
        )
    cast.results = cast.results or results
    if version and (name := version.opposing_effect):
        opposing = PutOn(effect.copy(name=name, rule=known[name]))
        cast.opposed = order.side(scene, hostile=not (caster or targets[0]).hostile)
        for who in cast.opposed:
            outcomes.apply(scene, [opposing], who, caster)


def _take_the_turn(scene: Scene, caster: Fighter, done: Cast) -> None:
    fight = scene.fight
    if fight and (slot := order.slot_of(scene, fight, caster)):
        done.had_cast, done.had_attacked = slot.cast_in == fight.round, order.deeds(scene, fight, caster.id).attacks > 0
        slot.cast_in = fight.round
        done.ticked = turns.spend(scene, fight, slot, Deeds(WHOLE_TURN))


def cast(scene: Scene, caster: Fighter | None, casting: Casting, targets: Sequence[Fighter]) -> Cast:
    """With no caster, it is the DM's. A spell takes its caster's whole turn."""
    done = Cast()
    _hit_points(scene, caster, casting, targets, done)
    if casting.seconds != 0:
        _lasting(scene, caster, casting, targets, done)
    if caster and casting.version and casting.version.harmful:
        done.broken = effects.end_by_attacking(scene, caster)
    if caster and castings_left(caster).get(casting.name):
        scene.records.change(caster, "used", Operation.ADD, {casting.name: 1})
        done.crossed_off = True
    if caster:
        _take_the_turn(scene, caster, done)
    return done


def use_power(scene: Scene, who: Foe, power: Power, targets: Sequence[Fighter]) -> Cast:
    """A power that takes the place of attacks is cast as a spell is. One that is aimed is an attack."""
    scene.records.change(who, "used", Operation.ADD, {power.name: 1})
    amount, results = powers.unleash(scene, who, power, targets)
    done = Cast((amount,) if amount else (), results, broken=effects.end_by_attacking(scene, who) if results else [])
    _take_the_turn(scene, who, done)
    return done
