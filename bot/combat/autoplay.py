"""A fight that plays itself. Each step is one press of a button, made through the same functions as a real one."""

from typing import Literal, NamedTuple

from bot.combat import effects, figures, morale, order, repertoire, spells, tactics, taps, targeting, turns
from bot.combat.scene import Happenings, Scene
from bot.models.fights import Fight, Fighter
from bot.models.foes import Foe
from bot.models.rehearsals import NotKnown, Omission
from rules import Power

MOST_ROUNDS = 50

Ending = Literal["won", "lost", "drawn"]


class CheckMorale(NamedTuple):
    foes: list[Foe]


class Cast(NamedTuple):
    who: Fighter
    use: tactics.Use


class Attack(NamedTuple):
    target: Fighter
    armed: list[Fighter]


class Wait(NamedTuple):
    who: Fighter | None
    """One of a group who sits this turn out. With none, the whole turn ends."""


Move = CheckMorale | Cast | Attack | Wait


def _obstacle(scene: Scene, who: Fighter, target: Fighter) -> Omission | None:
    """What the Attack button would ask about or refuse, if anything."""
    if not figures.may_use(scene, who, who.held_weapon):
        return who.held_weapon
    if who.position == "dry" and targeting.needs_depth(scene, who, targeting.aim_by_habit(who, target)):
        return NotKnown.DEPTH
    return None


class Autoplay:
    def __init__(self, scene: Scene, fight: Fight) -> None:
        self.scene, self.fight = scene, fight
        self.first_round = fight.round
        places = order.participants(scene, fight)
        self.ours = [place.who for place in places if not place.who.hostile]
        self.theirs = [place.who for place in places if place.who.hostile]
        self._casters_turns = {place.slot.turn for place in places if place.who.powers or place.who.spells}
        self.omissions: dict[tuple[str, Omission], None] = {}
        self._unchecked = {who.kind for who in self.theirs}
        self.someone_fell = False
        """In the last move."""
        self._look_at_morale = True

    def _can_fight(self, who: Fighter) -> bool:
        return who.standing and not effects.disabled_by(self.scene, who)

    def ending(self) -> Ending | None:
        won_over = effects.charmed(self.scene)
        if not any(foe.in_play and foe.id not in won_over for foe in self.theirs):
            return "won"
        if not any(map(self._can_fight, self.ours)):
            return "lost"
        return "drawn" if self.fight.round >= self.first_round + MOST_ROUNDS else None

    def _shaken(self) -> list[Foe]:
        """Each kind is checked once, when it has lost half its number."""
        shaken = morale.shaken(self.scene, self.fight) if self._look_at_morale and self._unchecked else {}
        return next((foes for kind, foes in shaken.items() if kind in self._unchecked), [])

    def choose(self) -> Move:
        scene, fight = self.scene, self.fight
        if foes := self._shaken():
            return CheckMorale(foes)
        for who in turns.up(scene, fight) if fight.current in self._casters_turns else ():
            if not turns.is_spent(scene, fight, who) and (use := tactics.choose(scene, fight, who)):
                return Cast(who, use)
        armed = taps.attackers(scene, fight)
        waiting = [who for who in armed if targeting.holds_back(scene, fight, who)]
        if len(waiting) == len(armed) or not (target := targeting.usual_target(scene, fight, armed[0])):
            return Wait(None)
        if obstacle := _obstacle(scene, armed[0], target):
            self.omissions[armed[0].kind, obstacle] = None
            return Wait(None)
        return Wait(waiting[0]) if waiting else Attack(target, armed)

    def play(self, move: Move) -> None:
        scene, fight = self.scene, self.fight
        match move:
            case Attack(target, armed):
                taps.play_turn(scene, fight, armed, target)
            case Wait(who) if who:
                turns.end(scene, fight, who)
            case Wait():
                turns.end_current(scene, fight)
            case CheckMorale(foes):
                self._unchecked.remove(foes[0].kind)
                for foe in foes:
                    morale.check(scene, fight, foe)
            case Cast(who, (name, means, targets)):
                if isinstance(who, Foe) and isinstance(means, Power):
                    spells.use_power(scene, who, means, targets)
                else:
                    spells.cast(scene, who, repertoire.as_listed(scene, who, name), targets)
        self.someone_fell = finish_action(scene).someone_fell
        self._look_at_morale = self.someone_fell or isinstance(move, CheckMorale)


def finish_action(scene: Scene) -> Happenings:
    """What the end of a transaction does for a real fight."""
    turns.settle(scene)
    scene.action_number += 1
    happened, scene.happened = scene.happened, Happenings()
    return happened
