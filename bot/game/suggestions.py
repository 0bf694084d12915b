"""What autocomplete offers: labels and the values that they send. None of it holds a hidden number."""

from collections.abc import Callable, Iterable

import rules
from bot import names
from bot.combat import order, repertoire, targeting
from bot.errors import Refusal
from bot.game import bestiary, permissions, roster
from bot.game.campaigns import channels
from bot.game.effects import adding, death, listing, removing, spellbook
from bot.game.fights import encounters, fugitives, running
from bot.game.table import Table
from bot.models import limits
from bot.models.characters import Character
from bot.models.encounters import PREPARED
from bot.models.fighters import CATALOGUE
from bot.models.fights import Fighter
from bot.models.foes import Foe

Offers = dict[str, str]
"""From value to label, best first."""


Source = Callable[[Table, str | None], Offers]
LISTS: set[Source] = set()


def several(source: Source) -> Source:
    """Marks a source whose option takes several names."""
    LISTS.add(source)
    return source


def _offer(fighters: Iterable[Fighter]) -> Offers:
    return {
        who.name: f"{who.name} ({who.health.word})" if who.health and (isinstance(who, Foe) or who.dead) else who.name
        for who in fighters
    }


def _plain(values: list[str]) -> Offers:
    return {value: value for value in values}


def _living_foes(table: Table) -> list[Fighter]:
    return [foe for foe in table.foes(table.fight) if foe.in_play]


def _acting(table: Table, name: str | None) -> Fighter | None:
    try:
        return roster.actor(table, name)
    except Refusal:
        return None


def narrowed(offers: Offers, typed: str) -> Offers:
    """Names that begin a word with the text, then those that merely contain it or are known by it."""
    if not typed.strip():
        return offers
    key = names.fold(typed)
    aliases = [name for alias, name in rules.WEAPON_ALIASES.items() if alias.startswith(key) and name in offers]
    inside = [value for value in offers if key.replace(" ", "") in names.fold(value).replace(" ", "")]
    exact = [value for value in inside if names.fold(value) == key]
    return {value: offers[value] for value in (*exact, *names.containing(typed, offers), *aliases, *inside)}


def characters(table: Table, _: str | None) -> Offers:
    return _offer(sorted(table.characters, key=lambda character: not permissions.plays(table, character)))


def characters_ever(table: Table, _: str | None) -> Offers:
    retired = {c.name: f"{c.name} (retired)" for c in table.ledger.unlisted(Character)}
    present = characters(table, None)
    return present | {name: label for name, label in retired.items() if name not in present}


def own_characters(table: Table, _: str | None) -> Offers:
    return _offer([character for character in table.characters if permissions.controls(table, character)])


def actors(table: Table, _: str | None) -> Offers:
    return (_offer(_living_foes(table)) if permissions.is_dm(table) else {}) | own_characters(table, None)


def _last_label(who: Fighter | None) -> Offers:
    last = who.last_aim if who else None
    return {last.label: f"{last.label} (AC {last.ac})"} if last and last.label else {}


def targets(table: Table, character: str | None) -> Offers:
    who = _acting(table, character)
    party: list[Fighter] = [other for other in table.characters if other.in_play and other is not who]
    if isinstance(who, Foe):
        return _offer(targeting.opponents(table, table.fight, who))
    return _offer(_living_foes(table)) | _last_label(who) | {other.name: f"{other.name} (sparring)" for other in party}


def odds_targets(table: Table, character: str | None) -> Offers:
    return _offer(_living_foes(table)) | _last_label(_acting(table, character)) | creatures(table, None)


def foes_here(table: Table, _: str | None) -> Offers:
    return _offer(table.foes(table.fight))


def fighters(table: Table, _: str | None) -> Offers:
    return foes_here(table, None) | characters(table, None)


def in_the_fight(table: Table, _: str | None) -> Offers:
    seated = [place.who for place in order.participants(table, table.fight)] if table.fight else []
    return foes_here(table, None) | _offer(seated)


def campaigns(table: Table, _: str | None) -> Offers:
    return _plain(list(channels.by_name(table)))


def running_fights(table: Table, _: str | None) -> Offers:
    return _plain(list(running.by_title(table)))


def weapons(table: Table, character: str | None) -> Offers:
    who = _acting(table, character)
    own = {name: f"{weapon} (carried)" for name, weapon in who.own_weapons.items()} if who else {}
    return own | {name: name for name in CATALOGUE if name not in own}


def creatures(table: Table, _: str | None) -> Offers:
    known = bestiary.creatures(table) if permissions.is_dm(table) else {}
    return _plain(sorted(known, key=lambda name: not known[name].id))


def prepared(table: Table, _: str | None) -> Offers:
    return {name: name for name in encounters.names(table)}


def encounters_and_creatures(table: Table, _: str | None) -> Offers:
    return _plain([f"{name}{PREPARED}" for name in encounters.names(table)]) | creatures(table, None)


def creatures_and_reinforcements(table: Table, _: str | None) -> Offers:
    waiting = [f"{name}{PREPARED}" for name in encounters.names(table)] if table.fight else []
    fled = list(fugitives.at_large(table).values()) if table.fight and permissions.is_dm(table) else []
    from_here = [foe.name + fugitives.LABEL for foe in fled if table.fight and foe.fight_id == table.fight.id]
    from_anywhere = [foe.name + fugitives.LABEL for foe in fled]
    return _plain([*waiting, *from_here]) | creatures(table, None) | _plain(from_anywhere)


def to_edit(table: Table, encounter: str | None) -> Offers:
    if encounter is None:
        return kinds_of_several(table) | in_the_fight(table, None)
    waiting = encounters.find(table, encounter) if permissions.is_dm(table) else None
    return _plain([group.foes.creature for group in waiting.groups] if waiting else [])


@several
def several_spells(table: Table, _: str | None) -> Offers:
    return _plain(spellbook.names_in_use(table))


def spell_names(table: Table, character: str | None) -> Offers:
    who = _acting(table, character)
    known = {name: f"{name} ({spell.kind})" for name, spell in spellbook.known(table).items()}
    # The caster's own come first. The others may still be cast, as from a scroll.
    return _plain(list(repertoire.of(who)) if who else []) | known


def effects(table: Table, _: str | None) -> Offers:
    dead = death.by_label(table) if permissions.is_dm(table) else {}
    return _plain([*removing.by_label(listing.running(table)), *dead])


def effect_names(table: Table, _: str | None) -> Offers:
    return _plain([name for name in adding.offered(table) if name != death.DEAD or permissions.is_dm(table)])


def kinds_of_several(table: Table) -> Offers:
    kinds = [foe.kind for foe in table.foes(table.fight) if foe.in_play]
    return _plain([kind for kind in kinds if kinds.count(kind) > 1])


def _groups(table: Table) -> list[str]:
    return ["party", *(["foes"] if _living_foes(table) else []), *kinds_of_several(table)]


@several
def several_fighters(table: Table, _: str | None) -> Offers:
    me = ["me"] if roster.default_character(table) else []
    return _plain([*me, *_groups(table)]) | _offer(_living_foes(table)) | characters(table, None)


@several
def several_actors(table: Table, _: str | None) -> Offers:
    return actors(table, None) | (_plain(_groups(table)) if permissions.is_dm(table) else {})


@several
def several_characters(table: Table, _: str | None) -> Offers:
    return own_characters(table, None) | _plain(["party"] if permissions.is_dm(table) else [])


@several
def several_foes(table: Table, _: str | None) -> Offers:
    living = _living_foes(table)
    return kinds_of_several(table) | _offer(living) | _plain(["foes"] if living else [])


def continuing_a_list(offers: Offers, typed: str) -> Offers:
    """Completes the last of several names, and keeps those before it."""
    earlier, comma, last = typed.rpartition(",")
    if not comma or names.containing(typed, offers):
        return narrowed(offers, typed)
    listed = {names.fold(name) for name in earlier.split(",")}
    longer = (f"{earlier}, {value}" for value in narrowed(offers, last.strip()) if names.fold(value) not in listed)
    return _plain([value for value in longer if len(value) <= limits.CHOICE_LENGTH])


def classes(table: Table, _: str | None) -> Offers:
    return _plain(list(rules.CLASSES))
