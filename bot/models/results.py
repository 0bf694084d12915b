"""What the game hands to the renderer."""

from dataclasses import dataclass, field
from fractions import Fraction

from bot.models.actions import Action
from bot.models.records import Character, Effect, Fight, Fighter, Foe, Seat, Setup
from bot.models.rolls import Share
from rules import ArmourClass, Combatant, HouseRules, Modifier, Odds, Road, Weapon


@dataclass(frozen=True)
class Done:
    """An action that needs no card of its own. The notes are plain text."""

    action: Action
    notes: list[str] = field(default_factory=list)
    title: str | None = None


@dataclass(frozen=True)
class Progress:
    name: str
    who: Combatant
    house: HouseRules


@dataclass(frozen=True)
class Tallied:
    action: Action
    before: int
    progress: Progress


@dataclass(frozen=True)
class WeaponStatus:
    weapon: Weapon
    to_hit: tuple[Modifier, ...]
    initiative: tuple[Modifier, ...]
    half_damage: bool


@dataclass(frozen=True)
class Status:
    character: Character
    progress: Progress
    master: str | None
    ac: ArmourClass | None
    weapons: list[WeaponStatus]
    effects: list[Effect]
    own: bool
    """Whether it is the asker's."""


@dataclass(frozen=True)
class Party:
    members: list[tuple[Character, Progress]]


@dataclass(frozen=True)
class HistoryPage:
    character: Character | None
    actions: list[Action]
    has_older: bool
    has_newer: bool


@dataclass(frozen=True)
class Settings:
    setup: Setup
    change: Done | None = None


@dataclass(frozen=True)
class Place:
    who: Fighter
    seat: Seat


@dataclass(frozen=True)
class Tracker:
    fight: Fight
    order: list[Place]
    fallen: list[Foe]
    clock: int
    effects: list[Effect]


@dataclass(frozen=True)
class Secrets:
    """For the DM's eyes alone."""

    fight: Fight
    foes: list[Foe]
    party: list[tuple[Character, ArmourClass | None]]


@dataclass(frozen=True)
class Readied:
    action: Action
    place: Place | None
    """None where nothing was rerolled."""


@dataclass(frozen=True)
class Panel:
    fight_id: int
    token: int
    """Changes whenever the panel is drawn, so that its Attack button works once."""
    actors: list[Fighter]
    actor: Fighter
    weapon: str | None
    targets: list[Fighter]
    target: Fighter | None
    ends_turn: Fight | None


@dataclass(frozen=True)
class TurnCall:
    fight: Fight
    who: Fighter | None
    user_id: int | None
    new_round: bool


@dataclass
class News:
    """What an action set off, beyond its own answer."""

    joined: list[Place] = field(default_factory=list)
    ended: list[Effect] = field(default_factory=list)
    ending: list[Effect] = field(default_factory=list)
    turns: list[TurnCall] = field(default_factory=list)
    stale_cards: list[Action] = field(default_factory=list)
    stale_trackers: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class WeaponOdds:
    name: str
    now: Odds
    adapted: Odds


@dataclass(frozen=True)
class Matchup:
    """One character against one AC."""

    progress: Progress
    ac: int
    weapons: list[WeaponOdds]
    road: Road | None = None
    """With the best weapon, for one who is still learning."""

    @property
    def best_now(self) -> WeaponOdds:
        return max(self.weapons, key=lambda weapon: (weapon.now.damage, weapon.adapted.damage))

    @property
    def best_adapted(self) -> WeaponOdds:
        return max(self.weapons, key=lambda weapon: (weapon.adapted.damage, weapon.now.damage))


@dataclass(frozen=True)
class CharacterOdds:
    target: str | None
    matchups: list[Matchup]
    """One for a known AC, or a fixed range that says nothing of a hidden one."""
    charted: Matchup
    curves: dict[str, list[Fraction]]
    """Each weapon's chance to hit at each step of adaptation, from none to all."""


@dataclass(frozen=True)
class PartyOdds:
    target: str | None
    ac: int
    hit_points: Fraction | None
    rows: list[tuple[Matchup, Fraction | None]]
    """With each, the damage that the foe's routine can expect to do to them, where that is known."""


@dataclass(frozen=True)
class ImportPreview:
    draft_id: int
    changes: list[str]
    notes: list[str]


@dataclass(frozen=True)
class RecapLine:
    progress: Progress
    share: Share
    steps: int


@dataclass(frozen=True)
class Recap:
    since: int | None
    lines: list[RecapLine]
    effects: list[Effect]


@dataclass(frozen=True)
class ErasePrompt:
    campaign_id: int
    characters: int
    actions: int
