"""Looking at a character, or at the whole party."""

import rules
from bot.combat import figures, planning
from bot.errors import Refusal
from bot.game import people, roster
from bot.game.characters import armoury
from bot.game.effects import listing
from bot.game.table import Table
from bot.models.attacks import Aim
from bot.models.characters import Character, Party, Progress, Status, WeaponStatus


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
        for weapon in armoury.at_hand(character)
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


def of_party(table: Table) -> Party:
    """Each henchman follows their master."""

    def lineage(character: Character) -> list[int]:
        line = [character]
        while (master := roster.master_of(table, line[0])) and master not in line:
            line.insert(0, master)
        return [member.id for member in line]

    return Party([(character, progress_of(table, character)) for character in sorted(table.characters, key=lineage)])


def of_name(table: Table, name: str | None) -> Status:
    return of_character(table, roster.find_character(table, name))
