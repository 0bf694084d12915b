"""When a rehearsed fighter casts a spell or uses a power, and on whom."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.combat import effects, figures, order, repertoire, targeting
from bot.combat.scene import Scene
from bot.models.fights import Fight, Fighter
from bot.models.foes import Foe
from bot.models.rehearsals import NoteOn, NotKnown, Omission
from bot.models.spell_lists import castings_left, named_in
from rules import Does, Power, SpellVersion, When

BURST = 3
"""How many an area or a burst catches. The bot has no map, so this is our ruling."""


class Use(NamedTuple):
    name: str
    means: SpellVersion | Power
    targets: list[Fighter]


def is_played(means: repertoire.Means) -> bool:
    """Whether the engine can do all of it with nobody to aim it or to rule on it."""
    if isinstance(means, Power):
        return means.when != When.AIMED and means.does != Does.REMINDER
    return means is not None and bool(means.effect or means.harms or means.heals)


def _reach(who: Fighter, means: SpellVersion | Power) -> int | None:
    """None for a spell whose own dice say how many it takes hold on."""
    if isinstance(means, Power):
        return BURST if means.save and means.on_save == "halves" else 1
    return None if means.bands else repertoire.reach(who, means) or BURST


def _would_change(scene: Scene, means: SpellVersion | Power, who: Fighter) -> bool:
    effect = means.subject if isinstance(means, Power) else means.effect
    if any(effect in borne.names for borne in effects.borne_by(scene, who)):
        return False
    if isinstance(means, Power):
        return not figures.is_immune(scene, who, means.nature, effect)
    return not (means.fire and who.position != "dry") and not figures.is_beyond(scene, who, means)


def _targets(scene: Scene, fight: Fight, who: Fighter, means: SpellVersion | Power) -> list[Fighter]:
    usual = None
    if isinstance(means, SpellVersion):
        usual = means.usual_target
        if means.heals:
            hurt = (each for each in order.side(scene, hostile=who.hostile) if each.hp and 2 * each.wounds > each.hp)
            return sorted(hurt, key=lambda each: -each.wounds / (each.hp or 1))[:1]
    if usual in ("allies", "enemies"):
        side = order.side(scene, hostile=who.hostile == (usual == "allies"))
        return side if any(_would_change(scene, means, each) for each in side) else []
    if repertoire.is_harmful(means):
        others: Sequence[Fighter] = targeting.standing_opponents(scene, fight, who)
    else:
        friends = order.side(scene, hostile=who.hostile) if (repertoire.reach(who, means) or 1) > 1 else []
        others = [who, *(each for each in friends if each is not who and each.standing)]
    return [each for each in others if _would_change(scene, means, each)][: _reach(who, means)]


def _as_played(who: Fighter, name: str) -> SpellVersion | None:
    """None for a spell that is not played, or whose figures need a level that they do not have in its class."""
    version, level = repertoire.version_of(who, name)
    if version is None or not is_played(version) or not repertoire.is_certain(name, level):
        return None
    has_dice = version.dice(level) is not None and version.missiles(level) is not None
    return version if (has_dice if version.harms or version.heals else version.duration(level)) else None


def _at_hand(scene: Scene, who: Fighter) -> Iterator[tuple[str, repertoire.Means]]:
    """A power with no number of uses is used once, and a spell for as long as their list has it."""
    if isinstance(who, Foe):
        yield from ((name, each) for name, each in who.actions.items() if who.used.get(name, 0) < (each.uses or 1))
    for name, left in castings_left(who).items():
        if left != 0 and (not order.in_melee(scene, who) or repertoire.casting_time(scene, who, name) == 1):
            yield name, _as_played(who, name)


def choose(scene: Scene, fight: Fight, who: Fighter) -> Use | None:
    """The first that the rules allow and that would do something."""
    for name, means in _at_hand(scene, who):
        if means and is_played(means) and (targets := _targets(scene, fight, who, means)):
            return Use(name, means, targets)
    return None


def omissions(who: Fighter) -> list[Omission]:
    """Their powers, spells and reminders that a rehearsal does not play."""
    powers = [NoteOn(each) if is_played(each) else each for each in who.powers if each.reminder or not is_played(each)]
    spells = [name for name in named_in(who.spells) if not _as_played(who, name)]
    unlisted = not who.spells and (who.classes if isinstance(who, Foe) else repertoire.of(who))
    return [*powers, *spells, *([NotKnown.SPELLS] if unlisted else [])]
