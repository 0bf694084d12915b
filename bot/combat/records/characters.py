"""A character, and the player behind it."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, Any, ClassVar

import rules
from bot import limits
from bot.combat.records.base import Counter, Record
from bot.combat.records.bounds import (
    ArmourFigure,
    CharacterId,
    HitPointTotal,
    Line,
    Thac0Figure,
    Title,
    UserId,
    holding,
    spelled_by,
    within,
)
from bot.combat.records.classes import HIGHEST_LEVEL, checked_rate, checked_saves, with_levels
from bot.combat.records.rolls import Health
from bot.combat.records.weapons import Armed, Carried, Position, Rank
from rules import ClassLevel, Combatant, Edition, MonkLevel, Power, Style, Weapon

Skill = Annotated[int, within(*limits.SKILL)]


_ON_THE_SHEET = "strength", "dexterity", "skill_hit", "skill_ac", "skill_damage", "skill_initiative", "swings"
_AS_ON_THE_SHEET = attrgetter(*_ON_THE_SHEET)
Classes = tuple[ClassLevel, ...]
_as_a_monk = lru_cache(maxsize=256)(rules.as_a_monk)


def _best_style(classes: Classes, style: Style) -> Style:
    for each in classes:
        style = rules.fighting_style(each.name, each.level, style)
    return style


def _trained_as(monk: MonkLevel, who: Combatant, ac: int | None) -> Combatant:
    """Adjust a combatant for a monk, who takes no bonus from Strength, and whose AC is dodging that water slows."""
    without_dexterity = monk.ac if ac is None else max(monk.ac, ac - rules.dexterity_adjustment(who.dexterity).ac)
    return replace(
        who,
        strength=None if max(rules.strength_adjustment(who.strength)) > 0 else who.strength,
        skill_ac=who.skill_ac or max(0, limits.WORST_AC - without_dexterity),
        weapon_damage=monk.weapon_damage,
    )


@lru_cache(maxsize=4096)
def _combatant(
    thac0: int | None,
    ac: int | None,
    classes: Classes,
    edition: Edition,
    style: Style,
    position: Position,
    sheet: tuple[Any, ...],
) -> Combatant:
    """Build a combatant. The same figures give the same object, by which the engine's memo knows a fighter."""
    # As with a foe, one who has no THAC0 gets a 0 that is never used, since they cannot attack.
    who = Combatant(
        rules.best_thac0(classes, edition) if thac0 is None and classes else thac0 or 0,
        style=_best_style(classes, style),
        in_water=position != "dry",
        **dict(zip(_ON_THE_SHEET, sheet, strict=True)),
    )
    return _trained_as(monk, who, ac) if (monk := _as_a_monk(classes)) else who


@lru_cache(maxsize=256)
def _open_hand(monk: MonkLevel, listed: Carried | None) -> Weapon:
    """Return a monk's open hand as a weapon. Typed damage wins over the level's."""
    hand = listed or Carried(name=rules.OPEN_HAND)
    return replace(hand, damage=hand.damage or monk.open_hand).weapon


@lru_cache(maxsize=256)
def _attack_rate(typed: str | None, classes: Classes, weapon: Weapon, edition: Edition) -> Fraction:
    """Return the attacks a round. A typed rate is for melee, as a warrior's is, and does not speed up a crossbow."""
    return Fraction(typed) if typed and not weapon.ranged else rules.attack_rate(classes, weapon, edition)


@lru_cache(maxsize=256)
def _warrior_with(thac0: int, edition: Edition) -> ClassLevel:
    reachable = max(thac0, rules.thac0("warrior", HIGHEST_LEVEL, edition))
    level = next(level for level in range(HIGHEST_LEVEL + 1) if rules.thac0("warrior", level, edition) <= reachable)
    return ClassLevel("warrior", level)


class Character(Armed):
    KIND = "character"
    MOST = limits.CHARACTERS

    # What a foe keeps as fields, and is the same for every character.
    hostile: ClassVar[bool] = False
    hidden: ClassVar[bool] = False
    large: ClassVar[bool] = False
    powers: ClassVar[tuple[Power, ...]] = ()
    hit_dice: ClassVar[None] = None
    kinds: ClassVar[tuple[str, ...]] = ()

    name: Title
    player: UserId | None = None
    lent_to: UserId | None = None
    character_class: Line | None = None
    level: Annotated[int, within(0, HIGHEST_LEVEL)] | None = None
    thac0: Thac0Figure | None = None
    ac: ArmourFigure | None = None
    hp: HitPointTotal | None = None
    strength: Annotated[str, spelled_by(rules.parse_strength)] | None = None
    dexterity: Annotated[int, within(*limits.DEXTERITY)] | None = None
    skill_ac: Skill = 0
    skill_hit: Skill = 0
    skill_damage: Skill = 0
    skill_initiative: Skill = 0
    attacks: Annotated[str, spelled_by(checked_rate)] | None = None
    """A typed rate of melee attacks, such as 3/2."""
    saves: Annotated[str, spelled_by(checked_saves)] | None = None
    """Typed saving throws, such as 10/12/11/12/13."""
    style: Style = Style.NONE
    weapons: Annotated[tuple[Carried, ...], holding(0, limits.WEAPONS_CARRIED)] = ()
    henchman_of: CharacterId | None = None
    position: Position = "water"
    swings: Counter = 0
    sparred: Counter = 0
    """How many of the swings came from sparring."""
    wounds: Counter = 0
    rank: Rank = "front"
    dead: bool = False
    wisdom: Annotated[int, within(*limits.WISDOM)] | None = None
    spells: Annotated[tuple[Title, ...], holding(0, limits.SPELLS_KNOWN)] = ()
    """Their names, once for each casting. With none, a caster has all that their class can cast at their level."""
    died_of_wounds: bool = False
    """Whether they are dead only for want of hit points, and so live again if those come back."""
    bound_at: Annotated[int, within(-limits.LARGEST, 0)] | None = None
    """The hit points at which their wounds were last bound. They neither bleed nor die until they fall lower."""

    @property
    def monk(self) -> MonkLevel | None:
        return _as_a_monk(self.classes)

    @property
    def own_weapons(self) -> dict[str, Weapon]:
        """The weapons on the sheet by name, and a monk's open hand."""
        own = {carried.name: carried.weapon for carried in self.weapons}
        if monk := self.monk:
            listed = next((carried for carried in self.weapons if carried.name == rules.OPEN_HAND), None)
            own[rules.OPEN_HAND] = _open_hand(monk, listed)
        return own

    @property
    def land_ac(self) -> int | None:
        """The typed AC, or else a monk's own."""
        if self.ac is None and (monk := self.monk):
            return monk.ac + rules.dexterity_adjustment(self.dexterity).ac
        return self.ac

    @property
    def usual_weapon(self) -> str:
        """The key of what an attack is made with when none is named."""
        return self.in_hand or rules.FISTS

    @property
    def can_attack(self) -> bool:
        return self.thac0 is not None or bool(self.classes)

    @property
    def kind(self) -> str:
        """The character's name, since each character is the only one of their kind."""
        return self.name

    @property
    def classes(self) -> tuple[ClassLevel, ...]:
        """The classes with their levels. A class that is only a label, or has no level, gives none."""
        return with_levels(self.character_class, self.level)

    def saving_throws(self, edition: Edition = Edition.FIRST) -> tuple[int, ...] | None:
        """Return the typed saves, else the class's, else those of the lowest warrior with the same THAC0."""
        if self.saves:
            return tuple(map(int, self.saves.split("/")))
        if not self.can_attack:
            return None
        return rules.saving_throws(self.classes or [_warrior_with(self.thac0 or 0, edition)])

    def attack_rate(self, weapon: Weapon | None, edition: Edition) -> Fraction:
        return _attack_rate(self.attacks, self.classes, weapon or self.held_weapon, edition)

    @property
    def fighting_style(self) -> Style:
        return _best_style(self.classes, self.style)

    def combatant(self, edition: Edition) -> Combatant:
        return _combatant(self.thac0, self.ac, self.classes, edition, self.style, self.position, _AS_ON_THE_SHEET(self))

    @property
    def health(self) -> Health | None:
        if self.dead:
            return Health("dead")
        if self.hp is None:
            return Health(f"{self.wounds} damage taken") if self.wounds else None
        return Health("down" if self.down else "", self.hp - self.wounds, self.hp)

    @property
    def down(self) -> bool:
        return self.hp is not None and self.wounds >= self.hp

    @property
    def standing(self) -> bool:
        return self.in_play and not self.down

    @property
    def in_play(self) -> bool:
        """Whether the character has a place in a fight. One who is down can still be attacked and rolled for."""
        return self.active and self.position != "away" and not self.dead


class Player(Record):
    KIND = "player"
    MOST = limits.PLAYERS

    user_id: UserId
    default_character: CharacterId | None = None
