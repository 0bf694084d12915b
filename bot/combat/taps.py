"""What one tap does: all the attacks that are due, and then the end of the turn."""

from dataclasses import replace

from bot.combat import attacks, planning, targeting, turns, volleys
from bot.combat.attacks import USUAL, Blow, Manner
from bot.combat.scene import Scene
from bot.combat.volleys import Volley
from bot.models.attacks import Aim
from bot.models.fights import Fight, Fighter


def attackers(scene: Scene, fight: Fight) -> list[Fighter]:
    """Those whose turn it is, and who have an attack left in it."""
    return [who for who in turns.called(scene, fight) if who.can_attack and turns.attacks_left(scene, fight, who)]


def attack_and_end(scene: Scene, fight: Fight, who: Fighter, aim: Aim, manner: Manner = USUAL) -> Blow:
    """The turn stays open if the target dies with attacks left."""
    left = turns.attacks_left(scene, fight, who, planning.strikes_of(who, aim)[0])
    blow = attacks.attack(scene, who, aim if aim.times == left else replace(aim, times=max(1, left)), manner)
    count = blow.roll.attack_count
    if count is None or count.last >= count.due or turns.is_spent(scene, fight, who):
        turns.end(scene, fight, who)
    return blow


def play_turn(
    scene: Scene, fight: Fight, armed: list[Fighter], target: Fighter, manner: Manner = USUAL
) -> Blow | Volley:
    """For the `attackers` who are up. `target` is for one who is alone: those of a group each choose their own."""
    if len(armed) == 1:
        blow = attack_and_end(scene, fight, armed[0], targeting.aim_by_habit(armed[0], target), manner)
        if turns.is_spent(scene, fight, armed[0]):
            # That ends it also for any of their group who had no attack to make.
            turns.end_current(scene, fight)
        return blow

    def aim_at(who: Fighter, victim: Fighter) -> Aim:
        return targeting.aim_by_habit(who, victim, times=turns.attacks_left(scene, fight, who))

    targets = targeting.standing_opponents(scene, fight, armed[0])
    volley = volleys.together(scene, armed, targets, aim_at, manner, picked=True)
    turns.end_current(scene, fight)
    return volley
