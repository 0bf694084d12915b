"""Spells, and the effects that run on the game clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

import rules
from bot.models import limits
from bot.models.bounds import ActionNumber, Count, FighterId, FightId, Line, Title, holding, refers_to
from bot.models.durations import parse_duration
from bot.models.events import Event, What, phrase
from bot.models.option_types import CHARACTER, SEVERAL, Name, Option, ReasonOption, Request, Several, Typed, between
from bot.models.phrases import rough_duration
from bot.models.records import Counter, Record
from bot.models.resolutions import parse_amount
from rules import Dice, Duration, Spell, SpellKind, Trait


class BorneEffect(Record):
    """An effect on one bearer, or on nobody. An effect on several has a record for each."""

    KIND = "effect"

    name: Title
    caster: Line
    caster_id: FighterId | None
    bearer: FighterId | None
    label: Line | None
    """What it is on, where that is nobody in particular."""
    begun_by: ActionNumber
    seconds: Count | None
    """None for one that stays until it is removed."""
    ends_at: Counter
    """The game time at which it ends. It moves only when time that passed before it began is undone."""
    fight_id: FightId | None = None
    owed_a_turn: tuple[FighterId, ...] = ()
    """Those whose turn had passed in the round when it began. It lasts into its final round until they have had one."""
    rule: rules.Effect | None = None
    """What it does to its bearer. Without one it is a plain clock."""
    ends_with_fight: bool = False
    source: FighterId | None = None
    """Whose spell or blow put it on."""
    cause: Title | None = None
    """The spell or rule that put it on."""
    each_round: Dice | None = None
    """The damage that it does at the start of each of its bearer's turns."""
    ends_with_source: bool = False
    """Whether it is a grab, which is over once its source has died or left, or its bearer has died."""
    fatal: bool = False
    """Whether its bearer dies when it runs out."""
    harmed_in: tuple[FightId, Count] | None = None
    """The fight and the round in which it last did its damage."""
    traced: bool = False
    """Whether all that it has done is kept as consequences. That is not so if it began before release 1.3."""

    @property
    def owner_id(self) -> int | None:
        return self.bearer

    @property
    def identity(self) -> tuple[int, int | None, str | None]:
        """The records that share this are one effect, and are removed together."""
        return self.begun_by, self.source, self.cause

    @property
    def names(self) -> set[str]:
        """Hold person is known by its spell's name, and as Held."""
        return {self.name, self.rule.name} if self.rule else {self.name}

    @property
    def likeness(self) -> tuple[object, ...]:
        """What is the same for an effect and its renewals. Each holder has a grab of its own."""
        holder = self.source if self.ends_with_source else None
        return self.bearer or -self.id, self.rule.name if self.rule else self.name, self.fatal, holder

    def in_words(self, *, holder: str | None = None, hides_dice: bool = False) -> str:
        """All that it does, or nothing for a plain clock."""
        harms = "damage each round" if hides_dice else f"{self.each_round} damage each round"
        only_a_mark = self.rule is not None and self.rule == rules.Effect(self.rule.name)
        parts = [
            f"held by {holder}" if holder else "",
            what_it_does(self.rule) if self.rule and not (only_a_mark and self.each_round) else "",
            harms if self.each_round else "",
            "kills when it runs out" if self.fatal else "",
        ]
        return ", ".join(filter(None, parts))


_MOST_RUNNING = limits.LEEWAY * limits.BEARERS


class Consequence(Record):
    """What an effect did later by itself: its damage at the start of a turn, or a death at its end."""

    KIND = "consequence"

    action: ActionNumber
    """The action in which it happened."""
    causes: Annotated[tuple[Annotated[int, refers_to(BorneEffect.KIND)], ...], holding(1, _MOST_RUNNING)]
    """The effect and its renewals. It stands for as long as the beginning of any of them does."""
    bearer: FighterId
    name: Title
    """That of the effect."""
    events: Annotated[tuple[Event, ...], holding(0, len(What))] = ()

    @property
    def parent_id(self) -> int:
        return self.action

    def in_words(self, bearer: str) -> str:
        """Such as "Garth takes 5 from Grabbed", or nothing if its bearer was dead already."""
        damage = next((event.amount for event in self.events if event.what == What.DAMAGE), None)
        if damage is None:
            return f"{bearer} dies, as {self.name} runs out" if self.events else ""
        return ", and ".join(filter(None, (f"{bearer} takes {damage} from {self.name}", phrase(self.events))))


@dataclass(frozen=True)
class RunningEffect:
    """An effect as it is shown, with the present names of its caster and of all who bear it."""

    records: tuple[BorneEffect, ...]
    title: str
    caster: str
    seconds_left: int | None
    players_to_warn: tuple[int, ...]
    """Those whose characters breathe by it."""
    holder: str | None = None
    """Whose grab it is."""
    hides_dice: bool = False
    """Whether its damage is a figure of a hidden foe's power."""

    @property
    def effect(self) -> BorneEffect:
        return self.records[0]

    @property
    def time_left(self) -> str:
        if self.seconds_left is None:
            return "until removed"
        return f"{rough_duration(self.seconds_left)} left" if self.seconds_left > 0 else "ends this round"

    @property
    def countdown(self) -> str:
        does = self.effect.in_words(holder=self.holder, hides_dice=self.hides_dice)
        speaks_for_itself = not does or (does == Trait.BREATHES_WATER and self.effect.names == {self.effect.name})
        return f"{self.title}{'' if speaks_for_itself else f' ({does})'}: {self.time_left}"

    @property
    def needs_watching(self) -> bool:
        """Whether it will end, does harm, is a grab or leaves its bearer helpless."""
        effect = self.effect
        holds = self.holder or (effect.rule and Trait.HELPLESS in effect.rule.traits)
        return self.seconds_left is not None or bool(effect.each_round or holds)


_LASTING_NAMED = 5


def in_brief(effects: Sequence[RunningEffect]) -> list[str]:
    """A countdown for each effect that needs watching, and then one line for all the rest."""
    lasting = [shown.title for shown in effects if not shown.needs_watching]
    if len(lasting) < 2:
        return [shown.countdown for shown in effects]
    more = f"; and {len(lasting) - _LASTING_NAMED} more in /effect list" if len(lasting) > _LASTING_NAMED else ""
    countdowns = [shown.countdown for shown in effects if shown.needs_watching]
    return [*countdowns, f"Until removed: {'; '.join(lasting[:_LASTING_NAMED])}{more}"]


_TRAIT_WORDS = {Trait.FREE_ACTION: "fights as on land", Trait.NO_DODGING: "cannot dodge"}


def what_it_does(rule: rules.Effect) -> str:
    armour = f"AC {abs(rule.armour)} {'better' if rule.armour > 0 else 'worse'}"
    figures = [(rule.hit, f"{rule.hit:+d} to hit"), (rule.damage, f"{rule.damage:+d} damage")]
    figures += [(rule.base_ac is not None, "stands in for worse armour")]
    figures += [(rule.armour, armour), (rule.saves, f"{rule.saves:+d} to saves")]
    traits = [_TRAIT_WORDS.get(trait, trait.value) for trait in rule.traits]
    return ", ".join([*(words for figure, words in figures if figure), *traits]) or "changes no roll"


class KnownEffect(Record):
    """One of the DM's own, or the DM's version of a built-in one."""

    KIND = "known_effect"
    MOST = limits.REMEMBERED

    rule: rules.Effect


def _given_once(duration: Duration | None, earlier: ValidationInfo) -> Duration | None:
    if duration and any(earlier.data.get(option) is not None for option in ("rounds", "turns")):
        raise ValueError("give either duration, or rounds and turns, but not both")
    return duration


Figure = Annotated[int, between(-20, 20)]
DurationOption = Annotated[
    Duration | None,
    AfterValidator(_given_once),
    Option("In place of rounds and turns: dice or a number with a unit, such as 2d4 rounds", read=parse_duration),
]


class EffectRequest(Request):
    name: Annotated[Name, Option("A built-in effect, or for the DM a new name with its figures")]
    on: Annotated[Several | None, Option(f"{SEVERAL} (me, if left out)")] = None
    rounds: Annotated[
        int | None, between(1, 10_000), Option("How many 10-second rounds it lasts (until removed, if left out)")
    ] = None
    turns: Annotated[int | None, between(1, 10_000), Option("How many 10-minute turns it lasts")] = None
    hit: Annotated[Figure | None, Option("DM: its bonus or penalty to hit")] = None
    damage: Annotated[Figure | None, Option("DM: its bonus or penalty to damage")] = None
    armour: Annotated[Figure | None, Option("DM: its points of protection, so that 2 turns AC 5 into AC 3")] = None
    saves: Annotated[Figure | None, Option("DM: its bonus or penalty to saving throws")] = None
    cannot_act: Annotated[bool | None, Option("DM: whether its bearers lose their turns")] = None
    each_round: Annotated[
        Dice | None, Option("DM: dice of damage at the start of each of its bearer's turns", read=parse_amount)
    ] = None
    duration: DurationOption = None


class RemovalRequest(Request):
    name: Annotated[Several, Option("Which one")]
    on: Annotated[Several | None, Option("Only on these (on all of its bearers, if left out)")] = None


class KnownSpell(Record):
    KIND = "spell"
    MOST = limits.REMEMBERED

    spell: Spell


class CastRequest(Request):
    spell: Annotated[Typed, Option("Any spell. One that I do not know is announced")]
    rounds: Annotated[int | None, between(0, 10_000), Option("Its duration in rounds, as the book lists it")] = None
    turns: Annotated[int | None, between(0, 10_000), Option("Its duration in turns of 10 minutes")] = None
    character: Annotated[Typed | None, Option(CHARACTER)] = None
    on: Annotated[
        Several | None, Option("Names with commas, or me, party, foes or a kind of foe; a label needs quotation marks")
    ] = None
    kind: Annotated[
        SpellKind | None, Option("combat: only good for fighting, 10-second rounds. utility: 1-minute rounds")
    ] = None
    segments: Annotated[int | None, between(1, 1000), Option("Its casting time; only 1 can be cast in melee")] = None
    level: Annotated[
        int | None, between(1, 100), Option("The level to cast it at, as from a scroll (the caster's own, if left out)")
    ] = None
    duration: DurationOption = None


class TimeRequest(Request):
    minutes: Annotated[int | None, between(0, 100_000), Option("Minutes that pass")] = None
    hours: Annotated[int | None, between(0, 100_000), Option("Hours that pass")] = None
    reason: ReasonOption = None
    days: Annotated[int | None, between(0, 10_000), Option("Days that pass")] = None
    rest: Annotated[bool | None, Option("The party rests: spells come back, and each day heals 1 hit point")] = None
