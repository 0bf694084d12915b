"""A campaign's present state. The game assigns to these; the ledger notices and keeps each change.

Every field holds an immutable value, so that a shallow copy is enough to see what changed.
"""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import BaseModel, ConfigDict

import rules
from bot.models.fields import Credit, InitiativeRule, Position, TableDice
from bot.models.rolls import Aim, Health
from bot.models.words import duration
from rules import Combatant, Dice, Edition, HouseRules, Initiative, Kind, RuleSet, Spell, Style, Weapon

COUNTERS = frozenset({"swings", "sparred", "wounds", "clock", "elapsed"})
"""Fields whose changes are kept as differences, so that one can be taken out from among later ones."""


class Record(BaseModel):
    KIND: ClassVar[str]

    id: int = 0
    active: bool = True
    """Nothing is deleted short of /dm erase: it is retired, removed or ended, and so can come back."""

    @property
    def parent_id(self) -> int:
        return 0

    @property
    def listed(self) -> bool:
        return self.active

    def update(self, values: Mapping[str, object]) -> None:
        for field, value in values.items():
            setattr(self, field, value)


class Setup(Record):
    KIND = "setup"

    dm_role: int | None = None
    rules: RuleSet = RuleSet.COMBINED
    swings_per_step: int = 4
    start_penalty: int = 8
    tables: Edition = Edition.FIRST
    natural20: bool = False
    initiative: InitiativeRule = "once"
    sparring: int = 0
    credit: Credit = "anywhere"
    table_dice: TableDice = "anyone"
    clock: int = 0
    """Game time, in seconds."""

    @property
    def house(self) -> HouseRules:
        return HouseRules(self.rules, self.swings_per_step, self.start_penalty, self.natural20)

    def shown(self, setting: str) -> str:
        value = getattr(self, setting)
        if setting == "dm_role":
            return f"<@&{value}>" if value else "none"
        if isinstance(value, bool):
            return "on" if value else "off"
        return str(-value if setting == "start_penalty" else value)


class Carried(BaseModel):
    """A weapon on a sheet. Figures left as None come from the catalogue."""

    model_config = ConfigDict(frozen=True)

    name: str
    magic: int = 0
    specialised: bool = False
    speed: int | None = None
    kind: Kind | None = None
    damage: Dice | None = None
    missile: bool = False


class Character(Record):
    KIND = "character"

    name: str
    player: int | None = None
    lent_to: int | None = None
    character_class: str | None = None
    level: int | None = None
    thac0: int | None = None
    ac: int | None = None
    hp: int | None = None
    strength: str | None = None
    dexterity: int | None = None
    skill_ac: int = 0
    skill_hit: int = 0
    style: Style = Style.NONE
    weapons: tuple[Carried, ...] = ()
    henchman_of: int | None = None
    position: Position = "water"
    swings: int = 0
    sparred: int = 0
    """How many of the swings came from sparring."""
    wounds: int = 0
    wielded: str | None = None
    last: Aim | None = None

    @property
    def has_table(self) -> bool:
        return self.character_class in rules.CLASSES and self.level is not None

    def combatant(self, edition: Edition) -> Combatant:
        thac0 = self.thac0
        if thac0 is None:
            thac0 = rules.thac0(self.character_class or "", self.level or 0, edition)
        return Combatant(
            thac0,
            self.strength,
            self.dexterity,
            self.skill_hit,
            self.skill_ac,
            rules.fighting_style(self.character_class, self.level, self.style),
            self.swings,
            in_water=self.position != "dry",
        )

    @property
    def health(self) -> Health | None:
        if self.hp is None:
            return Health(f"{self.wounds} damage taken") if self.wounds else None
        return Health("down" if self.wounds >= self.hp else "", self.hp - self.wounds, self.hp)

    @property
    def in_play(self) -> bool:
        """One who is down keeps their turn: what they can do with it is the DM's call."""
        return self.active and self.position != "away"


class Player(Record):
    KIND = "player"

    user_id: int
    default_character: int | None = None


class Fight(Record):
    KIND = "fight"

    name: str | None
    channel_id: int
    dm_id: int
    started_by: int
    """The number of the action that began it."""
    round: int = 1
    current: int | None = None
    """The character or foe who is up. None when nobody can act this round."""


class InFight(Record):
    fight_id: int

    @property
    def parent_id(self) -> int:
        return self.fight_id


class Foe(InFight):
    KIND = "foe"

    name: str
    ac: int
    hp: int
    thac0: int | None
    routine: tuple[Weapon, ...]
    style: Style
    large: bool
    revealed: bool = False
    wounds: int = 0
    wielded: str | None = None
    """A weapon that it has readied in place of its routine."""
    last: Aim | None = None

    def combatant(self, edition: Edition) -> Combatant:
        # Initiative needs no THAC0, and an attack without one is refused before it gets here.
        return Combatant(self.thac0 or 0, style=self.style, foe=True)

    @property
    def hp_left(self) -> int:
        return max(0, self.hp - self.wounds)

    @property
    def health(self) -> Health:
        """As players may see it."""
        left = self.hp_left
        word = "dead" if left <= 0 else "badly hurt" if left * 3 <= self.hp else "hurt" if self.wounds else "unhurt"
        return Health(word, left, self.hp) if self.revealed else Health(word)

    @property
    def in_play(self) -> bool:
        return self.active and self.wounds < self.hp


Fighter = Character | Foe


class Seat(InFight):
    """One place in a fight's order."""

    KIND = "seat"

    who: int
    initiative: Initiative
    weapon: str
    """What the initiative was rolled with."""
    acted: int = 0
    """The last round in which their turn ended."""
    cast_in: int = 0
    """The last round in which they cast a spell."""


class Effect(Record):
    KIND = "effect"

    name: str
    caster: str
    on: str | None
    concerns: tuple[int, ...]
    """The caster, and the subject if that is a character or a foe."""
    seconds: int
    elapsed: int = 0

    @property
    def remaining(self) -> int:
        return self.seconds - self.elapsed

    @property
    def listed(self) -> bool:
        return self.active and self.remaining > 0

    @property
    def title(self) -> str:
        return f"{self.name} on {self.on}" if self.on else f"{self.caster}'s {self.name}"

    @property
    def countdown(self) -> str:
        return f"{self.title}: {duration(self.remaining)} left"


class KnownCreature(Record):
    KIND = "creature"

    name: str
    ac: int
    hit_points: Dice
    thac0: int | None = None
    routine: tuple[Weapon, ...] = ()
    style: Style = Style.SUPERIOR
    large: bool = False


class KnownSpell(Record):
    KIND = "spell"

    spell: Spell


KINDS: dict[str, type[Record]] = {
    kind.KIND: kind for kind in (Setup, Character, Player, Fight, Foe, Seat, Effect, KnownCreature, KnownSpell)
}
