"""The one way for something to happen to a fighter. Strikes, spells, traps and the DM's corrections all use it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import rules
from bot.combat import effects, figures, order
from bot.combat.scene import Scene
from bot.models.characters import Character
from bot.models.effects import BorneEffect
from bot.models.events import Event, What
from bot.models.fights import Fighter
from bot.models.records import Operation
from bot.models.resolutions import TargetResult
from rules import Cause, Does, Modifier, Nature, SaveKind, SpellVersion

STUN, BLEEDING = "Reeling", "Bleeding"
_OF_THE_MIND = (Nature.HOLD, Nature.CHARM)
_OF_HEALTH = (What.DAMAGE, What.HEALED, What.HEALED_FULLY, What.UNHURT, What.REGENERATED)


@dataclass(frozen=True, slots=True)
class Harm:
    amount: int
    can_stun: bool = True


@dataclass(frozen=True, slots=True)
class Healing:
    amount: int | None
    """None heals in full."""


@dataclass(frozen=True, slots=True)
class PutOn:
    effect: BorneEffect
    """As `effects.begin` gives it."""
    spares: Collection[int] = ()
    """The running effects that it may not take the place of."""


@dataclass(frozen=True, slots=True)
class SavingThrow:
    kind: SaveKind
    if_failed: tuple["Outcome", ...] = ()
    if_saved: tuple["Outcome", ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    die: int | None = None
    """A d20 that was rolled at the table."""
    nature: Nature | None = None
    """That of what it is made against."""


@dataclass(frozen=True, slots=True)
class Death:
    pass


@dataclass(frozen=True, slots=True)
class Defended:
    """What follows happens only if it gets past its target's immunities and, for a spell, their magic resistance."""

    then: "Outcome | None"
    nature: Nature | None = None
    effect: str | None = None
    """The name of the effect that it would put on."""
    spell: SpellVersion | None = None
    caster_level: int | None = None


Outcome = (
    Harm
    | Healing
    | PutOn
    | SavingThrow
    | Death
    | Defended
)  # fmt: skip


def save_for_half(kind: SaveKind, amount: int, modifiers: tuple[Modifier, ...] = ()) -> SavingThrow:
    return SavingThrow(kind, (Harm(amount),), (Harm(rules.halved(amount)),), modifiers)


def stun(scene: Scene, who: Fighter, source: Fighter | None) -> None:
    """It costs them one turn: the present one if they are up and have not begun it, and else their next."""
    effect, fight = effects.for_one_round(scene, STUN, source=source and source.id), scene.fight
    slot = order.slot_of(scene, fight, who)
    if fight and slot and slot.turn == fight.current and order.has_begun_turn(scene, fight, slot):
        effect.owed_a_turn += (who.id,)
    _put_on(scene, PutOn(effect), who)


def bleeding_of(scene: Scene, who: Fighter) -> list[BorneEffect]:
    return [effect for effect in effects.borne_by(scene, who) if BLEEDING in effect.names]


def _stop_bleeding(scene: Scene, who: Fighter) -> bool:
    bleeding = bleeding_of(scene, who)
    for effect in bleeding:
        effect.active = False
    return bool(bleeding)


def _kill(scene: Scene, who: Fighter) -> Event:
    """A foe is dead when it has no hit points left, and a character when their sheet says so."""
    _stop_bleeding(scene, who)
    if isinstance(who, Character):
        who.dead = True
        return Event(What.KILLED)
    left, who.wounds = who.hp_left, who.hp
    return Event(What.KILLED, left)


def _bleed(scene: Scene, who: Fighter, source: Fighter | None) -> list[Event]:
    if (who.hp or 0) - who.wounds <= rules.DEATH_AT:
        return [_kill(scene, who)]
    if bleeding_of(scene, who):
        return []
    bleeding = effects.begin(scene, BLEEDING, effects.known(scene)[BLEEDING], None)
    effects.add(scene, bleeding, bearer=who.id, source=source and source.id)
    return [Event(What.AFFLICTED, name=BLEEDING)]


def _harm(scene: Scene, harm: Harm, who: Fighter, source: Fighter | None) -> list[Event]:
    left = (who.hp or 0) - who.wounds
    who.wounds += harm.amount
    events = [Event(What.DAMAGE, harm.amount, excess=0 if who.hp is None else max(0, harm.amount - max(0, left)))]
    if who.down and scene.setup.dying == "bleed":
        events += _bleed(scene, who, source)
    if not scene.setup.stun or scene.fight is None:
        return events
    if not who.standing:
        # One who has fallen has no turn to lose.
        for effect in effects.borne_by(scene, who):
            if effect.name == STUN and effect.begun_by == scene.action_number:
                effect.active = False
    elif harm.can_stun and rules.stuns(harm.amount, left):
        stun(scene, who, source)
        events.append(Event(What.STUNNED))
    return events


def _heal(scene: Scene, healing: Healing, who: Fighter) -> Event:
    before = min(who.wounds, who.hp or 0) if who.dead else who.wounds
    if not before:
        return Event(What.UNHURT)
    if who.dead:
        effects.end_grabs(scene, who)
    if healing.amount is None:
        scene.records.change(who, "wounds", Operation.SET, 0)
    else:
        # The whole amount is kept, since an undo may make room for it.
        scene.records.change(who, "wounds", Operation.REDUCE, healing.amount)
    # All that a slain foe can regain is its hit points, which may be a secret.
    return Event(What.HEALED_FULLY) if who.hidden and not who.wounds else Event(What.HEALED, before - who.wounds)


def _put_on(scene: Scene, outcome: PutOn, who: Fighter) -> Event:
    """The same effect again is renewed, never doubled. One that lasts is not replaced by one with a time limit."""
    effect = outcome.effect
    alike = (each for each in effects.borne_by(scene, who) if each.names & effect.names)
    # Each holder has a grab of its own.
    same = [
        each
        for each in alike
        if not (effect.ends_with_source and each.ends_with_source) or each.source == effect.source
    ]
    name = effect.rule.name if effect.rule else effect.name
    for earlier in same:
        lasts = earlier.seconds is None and effect.seconds is not None and earlier.rule == effect.rule
        if lasts or earlier.id in outcome.spares:
            return Event(What.OUTLASTED, name=name)
    for earlier in same:
        earlier.active = False
    effects.add(scene, effect, bearer=who.id)
    return Event(What.RENEWED, name=name) if same else Event(What.BEGUN, name=effect.name)


def _save(scene: Scene, throw: SavingThrow, who: Fighter, source: Fighter | None) -> list[Event]:
    if (throws := who.saving_throws(scene.setup.tables)) is None:
        return [Event(What.NO_SAVE)]
    needed, d20 = throws[list(SaveKind).index(throw.kind)], throw.die or scene.dice(20)
    wisdom = rules.wisdom_adjustment(who.wisdom) if throw.nature in _OF_THE_MIND else 0
    lines = (Modifier(wisdom, "Wisdom", Cause.WISDOM), *throw.modifiers)
    save = rules.save(figures.combatant(scene, who), throw.kind, needed, d20, scene.setup.house, modifiers=lines)
    return [Event(What.SAVE, save=save), *apply(scene, throw.if_saved if save.saved else throw.if_failed, who, source)]


def _get_past_defences(scene: Scene, defended: Defended, who: Fighter, source: Fighter | None) -> list[Event]:
    spell = defended.spell
    if (
        figures.is_beyond(scene, who, spell)
        if spell
        else figures.is_immune(scene, who, defended.nature, defended.effect)
    ):
        return [Event(What.IMMUNE)]
    for power in who.powers if spell else ():
        if power.does == Does.MAGIC_RESISTANCE and rules.resists(power.figure, defended.caster_level, scene.dice(100)):
            return [Event(What.RESISTED)]
    return _apply_one(scene, defended.then, who, source) if defended.then else []


def _reaches_the_dead(outcome: Outcome, who: Fighter) -> bool:
    """A plain clock does, and healing brings a slain foe back."""
    if isinstance(outcome, Healing):
        return not isinstance(who, Character)
    return isinstance(outcome, PutOn) and outcome.effect.rule is None and not outcome.effect.fatal


def _apply_one(scene: Scene, outcome: Outcome, who: Fighter, source: Fighter | None) -> list[Event]:
    if who.dead and not _reaches_the_dead(outcome, who):
        return [Event(What.DEAD)]
    match outcome:
        case Harm():
            return _harm(scene, outcome, who, source)
        case Healing():
            healed = _heal(scene, outcome, who)
            return [healed, Event(What.STAUNCHED)] if _stop_bleeding(scene, who) else [healed]
        case PutOn():
            return [_put_on(scene, outcome, who)]
        case SavingThrow():
            return _save(scene, outcome, who, source)
        case Death():
            return [_kill(scene, who)]
        case Defended():
            return _get_past_defences(scene, outcome, who, source)


def apply(scene: Scene, outcomes: Iterable[Outcome], who: Fighter, source: Fighter | None = None) -> list[Event]:
    """Makes them happen to `who`, in order, and returns what came of it."""
    was_standing = who.standing
    events = [event for outcome in outcomes for event in _apply_one(scene, outcome, who, source)]
    scene.happened.someone_fell |= was_standing and not who.standing
    return events


def result_for(who: Fighter, events: Iterable[Event]) -> TargetResult:
    """What a card shows of them."""
    events = tuple(events)
    health = who.health if any(event.what in _OF_HEALTH for event in events) else None
    return TargetResult(who.id, who.name, isinstance(who, Character), who.hidden, events, health)


def resolve(scene: Scene, outcome: Outcome, who: Fighter, source: Fighter | None = None) -> TargetResult:
    return result_for(who, apply(scene, [outcome], who, source))
