"""A character's status, and its card."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import rules
from bot.cogs.characters.weapons import at_hand
from bot.cogs.effects import listing
from bot.cogs.effects.listing import RunningEffect, effect_line
from bot.combat import figures, planning
from bot.combat.records.characters import Character
from bot.combat.records.classes import SAVE_KINDS, in_words
from bot.combat.records.rolls import Aim
from bot.combat.records.weapons import AT_WILL
from bot.combat.spells import castings_left
from bot.errors import Refusal
from bot.table import people, roster
from bot.table.table import Table
from bot.ui.reply import Button, Reply, custom_id
from bot.ui.text import (
    Progress,
    armour_words,
    as_phrases,
    castings,
    condensed,
    escape,
    no_tally,
    progress_summary,
    signed,
)
from bot.words import counted
from rules import ArmourClass, Modifier, Weapon, total, wisdom_adjustment

SHARE_BUTTON = "share"


@dataclass(frozen=True)
class WeaponStatus:
    weapon: Weapon
    to_hit: tuple[Modifier, ...]
    initiative: tuple[Modifier, ...]
    half_damage: bool
    rate: Fraction
    """Attacks a round."""
    forbidden: bool
    """Whether the `weapons` setting keeps them from using it where they are."""


@dataclass(frozen=True)
class Status:
    character: Character
    progress: Progress
    master: str | None
    ac: ArmourClass | None
    weapons: list[WeaponStatus]
    effects: list[RunningEffect]
    own: bool
    """Whether it is the asker's."""
    people: Mapping[int, str] = field(default_factory=dict)
    """The stored display names of its player and its borrower, where they are known."""
    notes: Sequence[str] = ()
    """Plain sentences about a sheet that was just entered."""
    is_default: bool = True
    """Whether the asker's commands mean this character when they name nobody."""
    earns_experience: bool = False
    experience: int | None = None
    """The total that they have earned, once it has been worked out."""


def progress_of(table: Table, character: Character) -> Progress:
    return Progress(character.name, figures.combatant(table, character), table.setup.house)


def of_character(table: Table, character: Character) -> Status:
    progress, house = progress_of(table, character), table.setup.house
    plan = planning.plan(table, character, Aim(ac=0))
    weapons = [
        WeaponStatus(
            weapon,
            rules.to_hit(plan.attack_with(weapon)),
            rules.initiative_modifiers(progress.who, weapon, house),
            rules.halves_damage(progress.who, weapon, house),
            figures.attacks_a_round(table, character, weapon),
            forbidden=not rules.may_use(progress.who, weapon, house),
        )
        for weapon in at_hand(character)
    ]
    master = roster.master_of(table, character)
    user_ids = filter(None, (character.player, character.lent_to))
    return Status(
        character,
        progress,
        master.name if master else None,
        figures.armour_class(table, character),
        weapons,
        listing.concerning(table, character),
        own=character.player == table.caller.user_id,
        people={user_id: name for user_id in user_ids if (name := people.name_of(table, user_id))},
        is_default=not roster.character_option(table, character),
        earns_experience=table.setup.experience,
    )


def to_share(table: Table, character_id: int) -> Status:
    character = table.get(Character, character_id)
    if character is None or not character.active:
        raise Refusal("That character is no longer in the party.")
    return of_character(table, character)


def of_name(table: Table, name: str | None) -> Status:
    return of_character(table, roster.find_character(table, name))


_PLACE_WORDS = {"water": "", "dry": "out of the water", "away": "away"}


def position_words(character: Character) -> list[str]:
    """The water and the front rank go without saying."""
    return ["rear" if character.rank == "rear" else "", _PLACE_WORDS[character.position]]


def _person(view: Status, user_id: int) -> str:
    """A stored name is preferred, since Discord shows a mention that it cannot resolve as a bare number."""
    name = view.people.get(user_id)
    return escape(f"@{name}") if name else f"<@{user_id}>"


def _player(view: Status) -> str:
    if view.own:
        return ""
    return f"Played by {_person(view, view.character.player)}" if view.character.player else "No player yet"


def _class_and_level(character: Character) -> list[str]:
    classes = character.classes
    if len(classes) > 1:
        return [in_words(classes)]
    if classes:
        return [classes[0].name.capitalize(), f"level {classes[0].level}"]
    level = "" if character.level is None else f"level {character.level}"
    return [escape((character.character_class or "").capitalize()), level]


def _saves(character: Character) -> list[str]:
    if (throws := character.saving_throws()) is None:
        return []
    figures = zip(SAVE_KINDS, throws, strict=True)
    # The line wraps on a phone, where a figure must stay beside its kind.
    lines = ["Saves: " + " · ".join(f"{kind}\N{NO-BREAK SPACE}{figure}" for kind, figure in figures)]
    if of_wisdom := wisdom_adjustment(character.wisdom):
        lines.append(f"`{signed(of_wisdom)}` against hold, charm and command (Wisdom)")
    return lines


def _spells(character: Character) -> list[str]:
    uses = castings_left(character)
    left = Counter({name + AT_WILL: 1 for name, times in uses.items() if times is None})
    left.update({name: times for name, times in uses.items() if times is not None})
    ready, spent = castings(left.elements()), castings((Counter(character.spells) - left).elements())
    lines = ["", f"**Spells** · {escape(' · '.join(ready) or 'none left')}"] if left else []
    return [*lines, f"Cast since the last rest: {escape(' · '.join(spent))}"] if spent else lines


def _monks_training(character: Character) -> list[str]:
    if (monk := character.monk) is None:
        return []
    bonus = f"A monk of this level deals {monk.weapon_damage:+d} damage with weapons. " if monk.weapon_damage else ""
    return ["", f"{bonus}The DM rules on stunning, and on the chance of an extra attack."]


def _facts(view: Status) -> list[str]:
    character = view.character
    numbers = [
        f"THAC0 {view.progress.who.thac0}",
        f"Str {character.strength}" if character.strength else "",
        f"Dex {character.dexterity}" if character.dexterity else "",
        f"Wis {character.wisdom}" if character.wisdom else "",
        str(character.health or ""),
    ]
    people = [
        _player(view),
        f"Lent to {_person(view, character.lent_to)}" if character.lent_to else "",
        f"Henchman of {escape(view.master)}" if view.master else "",
    ]
    groups = ([*_class_and_level(character), *position_words(character)], numbers, people)
    return [" · ".join(filter(None, group)) for group in groups if any(group)]


def _weapon(view: WeaponStatus, *, with_rate: bool) -> list[str]:
    weapon = view.weapon
    damage = f"{weapon.damage} damage" + (", halved" if view.half_damage else "")
    lines = ["", f"**{escape(str(weapon))}**{' (specialised)' if weapon.specialised else ''} · {damage}"]
    if weapon.against:
        replacing = f", in place of {weapon.magic:+d}" if weapon.magic else ""
        lines.append(f"`{signed(weapon.against.magic)}` against {escape(weapon.against.foe)}{replacing}")
    if view.forbidden:
        return [*lines, "It cannot be used in the water: this campaign allows only stabbing weapons there."]
    if with_rate and view.rate != 1:
        lines.append(f"`{view.rate}` attacks a round")
    for label, every_line in (("to hit", view.to_hit), ("initiative", view.initiative)):
        modifiers = condensed(every_line, weapon)
        # A lone line's value is the total, and need not be said twice.
        detail = escape(modifiers[0].label) if len(modifiers) == 1 else "; ".join(as_phrases(modifiers))
        lines.append(f"`{signed(total(modifiers))}` {label}" + (f" ({detail})" if detail else ""))
    return lines


def _progress(progress: Progress) -> list[str]:
    to_go = 0 if no_tally(progress) else progress.house.swings_to_next_step(progress.who.swings)
    line = progress_summary(progress)
    return [
        line[0].upper() + line[1:],
        *([f"{counted(to_go, 'more swing')} to the next step."] if to_go else []),
    ]


def _sheet(view: Status, *, with_saves: bool, with_rates: bool) -> Reply:
    lines = _facts(view)
    if with_saves:
        lines += _saves(view.character)
    shown_below = any(each.rate != 1 and not each.forbidden and not each.weapon.ranged for each in view.weapons)
    if view.character.attacks and not shown_below:
        lines.append(f"Melee attacks a round: {view.character.attacks}")
    lines += ["", *_progress(view.progress)]
    if view.experience is not None:
        lines.append(f"**{view.experience:,} XP** earned in all")
    if view.ac:
        lines += ["", f"**{armour_words(view.ac)}**"]
    lines += [line for weapon in view.weapons for line in _weapon(weapon, with_rate=with_rates)]
    lines += _monks_training(view.character) + _spells(view.character)
    if remarks := [*map(effect_line, view.effects), *map(escape, view.notes)]:
        lines += ["", *remarks]
    return Reply(escape(view.character.name), lines)


def shared_status(view: Status) -> Reply:
    return _sheet(view, with_saves=True, with_rates=True)


def status(view: Status) -> Reply:
    return replace(shared_status(view), buttons=[Button("Share", custom_id(SHARE_BUTTON, view.character.id))])


def welcome(view: Status) -> Reply:
    how = "/attack ac:3" if view.character.own_weapons else "/attack ac:3 weapon:trident"
    if not view.is_default:
        how += f" character:{view.character.name}"
    # What was typed is shown back. What only follows from the class can wait for /status.
    sheet = _sheet(view, with_saves=bool(view.character.saves), with_rates=bool(view.character.attacks))
    return replace(sheet, title=f"{sheet.title} joins the party", footer=f"Next: {how}")
