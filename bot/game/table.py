"""A campaign as one caller finds it: what every game function is handed."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeVar

from bot import names
from bot.errors import Refusal
from bot.models.actions import Action, ActionKind
from bot.models.records import Character, Fight, Fighter, Foe, Player, Record, Setup
from bot.models.requests import Caller
from bot.models.results import News, Progress
from bot.models.rolls import Roll, Share
from bot.store import Campaign
from rules import ArmourClass, Combatant, Roller, armour_class

R = TypeVar("R", bound=Record)
F = TypeVar("F", bound=Fighter)

_HOW_TO_ADD = "/character add name:Garth class:fighter level:7 weapon:trident"


def by_name(fighters: Iterable[F]) -> dict[str, F]:
    return {fighter.name: fighter for fighter in fighters}


class Table:
    def __init__(self, campaign: Campaign, caller: Caller, dice: Roller) -> None:
        self.campaign = campaign
        self.ledger = campaign.ledger
        self.history = campaign.history
        self.caller = caller
        self.dice = dice
        self.news = News()
        self.logged: tuple[Action, Mapping[int, Share]] | None = None
        self._once_key: str | None = None

    @cached_property
    def setup(self) -> Setup:
        return next(iter(self.ledger.all(Setup)), None) or Setup()

    def setup_to_change(self) -> Setup:
        """The defaults are not stored until something departs from them."""
        return self.setup if self.setup.id else self.ledger.add(self.setup, permanent=True)

    @property
    def is_dm(self) -> bool:
        return self.caller.manages_server or self.setup.dm_role in self.caller.role_ids

    def require_dm(self, doing: str) -> None:
        if not self.is_dm:
            raise Refusal(f"Only the DM can {doing}. A DM has Manage Server, or the role set in /dm setup.")

    def get(self, kind: type[R], record_id: int | None) -> R | None:
        record = None if record_id is None else self.ledger.get(record_id)
        return record if isinstance(record, kind) else None

    def fighter(self, record_id: int | None) -> Fighter | None:
        return self.get(Character, record_id) or self.get(Foe, record_id)

    def combatant(self, who: Fighter) -> Combatant:
        return who.combatant(self.setup.tables)

    def armour_class(self, character: Character) -> ArmourClass | None:
        """Where they stand now; None for a sheet without an AC."""
        if character.ac is None:
            return None
        return armour_class(self.combatant(character), character.ac, self.setup.house)

    def master_of(self, character: Character) -> Character | None:
        master = self.get(Character, character.henchman_of)
        return master if master and master.active else None

    def progress(self, character: Character) -> Progress:
        return Progress(character.name, self.combatant(character), self.setup.house)

    @property
    def characters(self) -> list[Character]:
        return self.ledger.all(Character)

    @property
    def fights(self) -> list[Fight]:
        return self.ledger.all(Fight)

    @property
    def fight(self) -> Fight | None:
        """This channel's, or in a thread without its own, the parent channel's."""
        running = {fight.channel_id: fight for fight in self.fights}
        return running.get(self.caller.channel_id) or running.get(self.caller.parent_channel_id or 0)

    def require_fight(self) -> Fight:
        if self.fight is None:
            raise Refusal("There is no fight in this channel. The DM begins one with /fight start.")
        return self.fight

    def running_fight(self, fight_id: int) -> Fight:
        """The fight that a button belongs to."""
        fight = self.get(Fight, fight_id)
        if fight is None or not fight.active:
            raise Refusal("That fight is over.")
        return fight

    def foes(self, fight: Fight | None) -> list[Foe]:
        """The dead included."""
        return self.ledger.all(Foe, fight.id) if fight else []

    def fighters(self, fight: Fight | None) -> dict[str, Fighter]:
        return {**by_name(self.foes(fight)), **by_name(self.characters)}

    def plays(self, who: Fighter) -> bool:
        """Whether the caller owns or has borrowed them."""
        return isinstance(who, Character) and self.caller.user_id in (who.player, who.lent_to)

    def controls(self, who: Fighter) -> bool:
        return self.is_dm or self.plays(who)

    def require_control(self, who: Fighter) -> None:
        if isinstance(who, Foe):
            self.require_dm("act for a foe")
        elif not self.controls(who):
            raise Refusal(f"{who.name} is not your character. Their player can lend them with /character lend.")

    def require_ownership(self, character: Character) -> None:
        if not self.is_dm and character.player != self.caller.user_id:
            raise Refusal(f"Only {character.name}'s own player or the DM can do that.")

    @property
    def player(self) -> Player | None:
        return next((player for player in self.ledger.all(Player) if player.user_id == self.caller.user_id), None)

    def default_character(self) -> Character | None:
        """The one they chose, or else the first of their own that is nobody's henchman."""
        theirs = [character for character in self.characters if self.plays(character)]
        if len(theirs) < 2:
            return next(iter(theirs), None)
        chosen = self.player.default_character if self.player else None
        return min(theirs, key=lambda c: (c.id != chosen, c.player != self.caller.user_id, c.henchman_of is not None))

    def character(self, name: str | None) -> Character:
        """Anyone's by name, or the caller's default."""
        if name is not None:
            advice = "/party lists everyone." if self.characters else f"Add one with {_HOW_TO_ADD}"
            return names.find(name, by_name(self.characters), "character", advice)
        if (default := self.default_character()) is None:
            others = "Name one with the character option, or add" if self.characters else "Add"
            raise Refusal(f"You have no character yet. {others} one with {_HOW_TO_ADD}")
        return default

    def actor(self, name: str | None) -> Fighter:
        """Whom the caller acts for: a character of theirs or, for the DM, anyone."""
        fight = self.fight
        if name is not None and fight:
            who = names.find(name, self.fighters(fight), "character or foe")
        elif name is None and self.is_dm and self.default_character() is None:
            who = self.get(Foe, fight.current if fight else None) or self._last_played() or self.character(None)
        else:
            who = self.character(name)
        self.require_able(who)
        return who

    def _last_played(self) -> Fighter | None:
        roll = self.history.recent_roll_by(self.caller.user_id)
        return self.fighter(roll.attacker_id) if roll else None

    def require_able(self, who: Fighter) -> None:
        self.require_control(who)
        if isinstance(who, Foe) and who not in self.foes(self.fight) and who.active:
            raise Refusal(not_here(who))
        if not who.in_play:
            raise Refusal(out_of_play(who))

    def once(self, key: str, already: str) -> None:
        """Lets a button work once. Undoing what it did frees it again."""
        if earlier := self.history.of_press(key):
            raise Refusal(already.format(number=earlier.number))
        self._once_key = key

    def log(
        self,
        kind: ActionKind,
        summary: str,
        about: Iterable[Fighter] | Mapping[int, Share] = (),
        *,
        reason: str | None = None,
        roll: Roll | None = None,
        refers_to: int | None = None,
    ) -> Action:
        """Names the action. Changes to records are saved under it, and without one they are not saved."""
        caller = self.caller
        action = Action(
            self.history.last_number() + 1,
            caller.interaction_id,
            caller.user_id,
            caller.user_name,
            caller.channel_id,
            caller.at,
            kind,
            summary,
            reason,
            self._once_key,
            refers_to,
            roll=roll,
        )
        if not isinstance(about, Mapping):
            about = {who.id: Share() for who in about if isinstance(who, Character)}
        self.logged = (action, about)
        return action


def not_here(foe: Foe) -> str:
    return f"The fight with {foe.name} is over, or in another channel."


def out_of_play(who: Fighter) -> str:
    if isinstance(who, Foe):
        return f"{who.name} is dead." if who.active else f"{who.name} has left the fight."
    if who.active:
        return f"{who.name} is away. Bring them back with /character position place:water."
    return f"{who.name} has retired."
