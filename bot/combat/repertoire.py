"""What a fighter can cast, and whom each spell or power is meant for."""

import rules
from bot.combat.scene import Scene
from bot.combat.spells import Casting
from bot.models.effects import KnownSpell
from bot.models.fights import Fighter
from bot.models.foes import Foe
from bot.models.spell_lists import named_in
from rules import ClassLevel, Does, Power, Spell, SpellVersion, Trait, When
from rules.spell_index import INDEX, indexed_as, list_of

Means = SpellVersion | Power | None
"""None for a spell whose working the bot does not know."""

_HELPFUL = {rule.name for rule in rules.EFFECTS if {Trait.BREATHES_WATER, Trait.FREE_ACTION} & {*rule.traits}}
_HELPFUL |= {version.effect for version in rules.SPELL_VERSIONS if version.effect and not version.harmful}


def version_of(who: Fighter | None, name: str) -> tuple[SpellVersion | None, int | None]:
    """The version of a spell that they cast, and their level for it if one of their classes has that version.

    A caster of several classes uses the highest of those that have the spell.
    """
    versions = [version for version in rules.SPELL_VERSIONS if version.name == name]
    for each in sorted(who.classes if who else (), key=lambda each: -each.level):
        for version in versions:
            if each.group == version.caster:
                return version, each.level
    return next(iter(versions), None), None


def is_certain(name: str, level: int | None) -> bool:
    """Whether the version from `version_of` is surely the one meant: it is their class's, or there is no other."""
    return level is not None or sum(version.name == name for version in rules.SPELL_VERSIONS) == 1


def _remembered(scene: Scene, name: str) -> Spell | None:
    return next((kept.spell for kept in scene.records.all(KnownSpell) if kept.spell.name == name), None)


def _listed_time(who: Fighter | None, name: str) -> int | None:
    """That of their highest class that has the spell, or else of its group, or else the mage's or the only one."""
    listings = INDEX.get(indexed_as(name) or "", {})
    classes = sorted(who.classes if who else (), key=lambda each: -each.level)
    groups = (list_of(ClassLevel(each.group, each.level)) for each in classes)
    for each in (*map(list_of, classes), *groups, "mage", *listings):
        if each in listings:
            return listings[each].segments
    return next((spell.segments for spell in rules.SPELLS if spell.name == name), None)


def casting_time(scene: Scene, who: Fighter | None, name: str) -> int | None:
    """In segments. The campaign's own figure wins over the book's."""
    spell = _remembered(scene, name)
    return (spell and spell.segments) or _listed_time(who, name)


def reach(who: Fighter, means: Means) -> int | None:
    """How many they can use it on, or None if there is no limit."""
    if isinstance(means, Power):
        return 1 if means.when == When.AIMED else None
    return means.most_targets(version_of(who, means.name)[1]) if means else None


def listed_seconds(spell: Spell, version: SpellVersion, level: int | None, *, class_known: bool) -> int | None:
    """How long it lasts when nothing is typed, as `Casting` takes it."""
    if version.harms or version.heals:
        return 0
    if not class_known or (listed := version.duration(level)) is None:
        return None if version.effect else 0
    return None if version.until_removed else spell.seconds(*listed)


def as_listed(scene: Scene, who: Fighter, name: str) -> Casting:
    """One of the book's spells, as they cast it with no options."""
    version, level = version_of(who, name)
    spell = _remembered(scene, name) or next(each for each in rules.SPELLS if each.name == name)
    class_known = is_certain(name, level)
    seconds = listed_seconds(spell, version, level, class_known=class_known) if version else 0
    return Casting(name, version, level, seconds, class_known)


def of(who: Fighter) -> dict[str, Means]:
    """By name. A foe's powers come first, and then their own list of spells or else all that they could have."""
    actions = who.actions if isinstance(who, Foe) else {}
    names = named_in(who.spells) or sorted({name for each in who.classes for name in rules.spells_of(each)})
    return {**actions, **{name: version_of(who, name)[0] for name in names if name not in actions}}


def is_harmful(means: Means) -> bool:
    if isinstance(means, Power):
        return means.when == When.AIMED or (means.does != Does.REMINDER and means.subject not in _HELPFUL)
    return means is not None and means.harmful
