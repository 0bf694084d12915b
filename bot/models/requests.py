"""What each command may ask for."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator

from bot.models import limits
from bot.models.fields import (
    AC,
    AnyDice,
    Bonus,
    Credit,
    DamageDice,
    DiscordId,
    HitPoints,
    InitiativeRule,
    Name,
    Number,
    Reason,
    Request,
    Strength,
    Swings,
    TableDice,
    Thac0,
    Typed,
    between,
    parse_damage,
)
from bot.names import fold
from rules import CLASSES, Edition, Kind, RuleSet, SpellKind, Style, Weapon, natural_weapon


@dataclass(frozen=True, slots=True)
class Caller:
    """Who asked, where and when."""

    interaction_id: int
    guild_id: int
    channel_id: int
    parent_channel_id: int | None
    user_id: int
    user_name: str
    role_ids: frozenset[int]
    manages_server: bool
    at: int
    """Seconds since the Unix epoch."""


class AttackRequest(Request):
    target: Typed | None = None
    ac: AC | None = None
    character: Typed | None = None
    weapon: Typed | None = None
    bonus: Bonus | None = None
    times: Annotated[int, between(1, 10)] | None = None
    depth: Annotated[int, between(0, 1000)] | None = None
    large: bool | None = None
    stab: bool | None = None
    die: Annotated[int, between(1, 20)] | None = None


class RollRequest(Request):
    dice: AnyDice


class OddsRequest(Request):
    character: Typed | None = None
    target: Typed | None = None
    ac: AC | None = None


def _class_name(typed: str) -> str:
    key = fold(typed).replace(" ", "-")
    key = {"mu": "magic-user", "magicuser": "magic-user"}.get(key, key)
    return key if key in CLASSES else typed


class Sheet(Request):
    """The parts of a character that are typed in and kept as they are."""

    name: Name | None = None
    thac0: Thac0 | None = None
    character_class: Annotated[Name, AfterValidator(_class_name)] | None = None
    level: Annotated[int, between(0, 100)] | None = None
    ac: AC | None = None
    hp: HitPoints | None = None
    strength: Strength | None = None
    dexterity: Annotated[int, between(1, 25)] | None = None
    skill_ac: Annotated[int, between(0, 20)] | None = None
    skill_hit: Annotated[int, between(-20, 20)] | None = None
    style: Style | None = None
    player: DiscordId | None = None
    swings: Swings | None = None


Clearable = Literal["thac0", "ac", "hp", "strength", "dexterity", "henchman_of"]


class CharacterRequest(Request):
    sheet: Sheet
    weapon: Typed | None = None
    henchman_of: Typed | None = None
    clear: Clearable | None = None
    reason: Reason | None = None


class WeaponRequest(Request):
    weapon: Typed
    magic: Annotated[int, between(-10, 10)] | None = None
    specialised: bool | None = None
    speed: Annotated[int, between(0, 30)] | None = None
    kind: Kind | None = None
    damage: DamageDice | None = None
    missile: bool | None = None


class SetupRequest(Request):
    dm_role: DiscordId | None = None
    rules: RuleSet | None = None
    swings_per_step: Annotated[int, between(1, 50)] | None = None
    # People write the penalty with and without its sign.
    start_penalty: Annotated[int, between(-20, 20), AfterValidator(lambda typed: abs(typed))] | None = None
    tables: Edition | None = None
    natural20: bool | None = None
    initiative: InitiativeRule | None = None
    sparring: Annotated[int, between(0, 1000)] | None = None
    credit: Credit | None = None
    table_dice: TableDice | None = None
    no_dm_role: bool = False
    reason: Reason | None = None


class SwingsRequest(Request):
    character: Typed
    set: Swings | None = None
    add: Annotated[int, between(-limits.SWINGS, limits.SWINGS)] | None = None
    reason: Reason | None = None


class UndoRequest(Request):
    roll: Number | None = None
    reason: Reason | None = None


class FixRequest(Request):
    roll: Number
    target: Typed | None = None
    ac: AC | None = None
    weapon: Typed | None = None
    bonus: Bonus | None = None
    reason: Reason | None = None


class HitPointRequest(Request):
    name: Typed
    change: Annotated[int, between(-9999, 9999)]
    reason: Reason | None = None


class TimeRequest(Request):
    minutes: Annotated[int, between(0, 100_000)] = 0
    hours: Annotated[int, between(0, 100_000)] = 0
    reason: Reason | None = None


class ImportRequest(Request):
    reason: Reason | None = None


class RecapRequest(Request):
    hours: Annotated[int, between(1, 10_000)] | None = None


class FightRequest(Request):
    name: Name | None = None


_NATURAL_KINDS = {
    **dict.fromkeys(("claw", "pincer", "talon", "rake"), Kind.SLASH),
    **dict.fromkeys(("tail", "tentacle", "slam", "butt", "ram", "fist"), Kind.CRUSH),
}


def _routine(text: str) -> tuple[Weapon, ...]:
    """`2d4`, or a stat block's `1d4/1d4/1d8`, with names if wanted: `claw 1d4/bite 1d8`."""
    parts = re.split(r"[/;,]", text)
    if len(parts) > limits.STRIKES_IN_A_ROUTINE:
        raise ValueError(f"a routine has at most {limits.STRIKES_IN_A_ROUTINE} attacks")
    strikes = []
    for part in parts:
        named = re.fullmatch(r"([a-z]{3,20}):? (.+)", fold(part))
        name, dice = named.groups() if named else ("attack", part)
        kind = _NATURAL_KINDS.get(name.removesuffix("s"), Kind.PIERCE)
        strikes.append(natural_weapon(name.title(), parse_damage(dice), kind))
    return tuple(strikes)


class FoeRequest(Request):
    creature: Typed
    count: Annotated[int, between(1, limits.FOES_IN_A_FIGHT)] = 1
    ac: AC | None = None
    hp: HitPoints | None = None
    thac0: Thac0 | None = None
    damage: Annotated[tuple[Weapon, ...], BeforeValidator(_routine)] | None = None
    style: Style | None = None
    large: bool | None = None
    reveal: bool | None = None
    reason: Reason | None = None


class CastRequest(Request):
    spell: Name
    rounds: Annotated[int, between(0, 10_000)] = 0
    turns: Annotated[int, between(0, 10_000)] = 0
    character: Typed | None = None
    on: Typed | None = None
    kind: SpellKind | None = None
    segments: Annotated[int, between(1, 1000)] | None = None
