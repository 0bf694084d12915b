"""Character sheets, and who plays them."""

from dataclasses import replace

from bot import names
from bot.combat import figures
from bot.errors import InvalidOption, Refusal
from bot.game import foe_kinds, joining, journal, people, permissions, roster
from bot.game.characters import armoury, henchmen, status
from bot.game.effects import death, spell_choices
from bot.game.table import Table
from bot.models import classes, limits
from bot.models.actions import ActionKind, Done
from bot.models.characters import Character, Player, Sheet, SheetEdit, Status
from bot.models.fights import Fighter
from bot.models.phrases import changed
from bot.models.questions import UNARMOURED, TwoReadings
from bot.models.records import Operation
from bot.spreadsheets.party_csv import sheet_cells
from rules import CLASSES


def cells(table: Table, character: Character) -> dict[str, str]:
    return sheet_cells(character, roster.master_of(table, character), foe_kinds.is_built_in)


def differences(before: dict[str, str], after: dict[str, str]) -> dict[str, str]:
    return {column: changed(column, before[column], new) for column, new in after.items() if new != before[column]}


def require_free_name(table: Table, character: Character) -> None:
    others: list[Fighter] = [*table.characters, *(foe for fight in table.fights for foe in table.foes(fight))]
    if twin := names.find_exact(character.name, {other.name: other for other in others if other is not character}):
        raise InvalidOption("name", f"{twin.name} already exists. Choose another name, or use /character edit.")


def _set_classes(character: Character, sheet: Sheet) -> None:
    character.character_class, character.level = classes.after_edit(
        character.character_class, character.level, sheet.character_class, sheet.level
    )


def _set_spells(table: Table, character: Character, sheet: Sheet) -> None:
    if sheet.spells is not None:
        character.spells = spell_choices.typed(table, sheet.spells, notes=[])


def _hint_for_label(label: str) -> str:
    return f" {classes.HOW_TO_WRITE}" if "/" in label else names.nearest(label, CLASSES)


def create(table: Table, sheet: Sheet, player: int | None) -> Character:
    if len(table.characters) >= limits.CHARACTERS:
        raise Refusal(f"A campaign has at most {limits.CHARACTERS} characters. Make room with /character retire.")
    character = Character(**{"player": player, **sheet.kept_as_typed()})
    _set_classes(character, sheet)
    _set_spells(table, character, sheet)
    require_free_name(table, character)
    require_thac0(character)
    return table.ledger.add(character)


def require_thac0(character: Character) -> None:
    if character.thac0 is not None or character.has_table:
        return
    if character.character_class and not classes.read(character.character_class).names:
        unknown = f"{names.quoted(character.character_class)} has no THAC0 table."
        advice = f"Give thac0 as well, or use one of {', '.join(CLASSES)}."
        raise InvalidOption("class", f"{unknown}{_hint_for_label(character.character_class)} {advice}")
    raise InvalidOption("thac0", f"{character.name} needs a thac0, or a class and a level (class:fighter level:7).")


def change(table: Table, character: Character, sheet: Sheet) -> None:
    if sheet.player is not None and sheet.player != character.player:
        armoury.end_loan(table, character)
    _set_classes(character, sheet)
    _set_spells(table, character, sheet)
    character.update(sheet.kept_as_typed("swings"))
    if sheet.swings is not None and sheet.swings != character.swings:
        table.ledger.change(character, "swings", Operation.SET, sheet.swings)
    if sheet.name is not None:
        require_free_name(table, character)


def _check_dm_options(table: Table, sheet: Sheet) -> None:
    if sheet.swings is not None:
        permissions.require_dm(table, "set swings")
    if sheet.player not in (None, table.caller.user_id):
        permissions.require_dm(table, "give a character to another player")


def _master(table: Table, request: Sheet) -> Character | None:
    if request.henchman_of is None:
        return None
    master = roster.find_character(table, request.henchman_of)
    permissions.require_ownership(table, master)
    return master


def _outfit(table: Table, character: Character, request: Sheet, master: Character | None) -> list[str]:
    """Returns the notes on the weapons."""
    if master:
        henchmen.attach(table, character, master)
    return armoury.equip(table, character, request.weapon) if request.weapon else []


def _figures_that_still_win(character: Character, sheet: Sheet) -> list[str]:
    sentences = {
        "thac0": f"The typed THAC0 of {character.thac0} still wins.",
        "attacks": f"The typed attack rate of {character.attacks} still wins.",
        "saves": f"The typed saves of {character.saves} still win.",
    } | ({"ac": f"The typed AC of {character.ac} still wins."} if character.monk else {})
    notes = []
    for option, sentence in sentences.items():
        if getattr(character, option) is not None and getattr(sheet, option) is None:
            advice = f" To use the table, type /character edit character:{character.name} clear:{option}"
            notes.append(sentence + advice if character.has_table else sentence)
    return notes


def _notes_on(table: Table, character: Character, sheet: Sheet) -> list[str]:
    """What was typed and kept, but will not do what its typist may think."""
    notes = []
    if sheet.character_class and not classes.read(sheet.character_class).names:
        unknown = f"{names.quoted(sheet.character_class)} is not a class that I know, so it is only a label."
        notes.append(unknown + _hint_for_label(sheet.character_class))
    elif sheet.level is not None or sheet.character_class:
        notes += _figures_that_still_win(character, sheet)
    written = classes.read(sheet.character_class)
    if len(written.names) > 1 and not written.levels and sheet.level is None and character.classes:
        notes.append(f"That makes {classes.in_words(character.classes)}. For other levels, put them in class.")
    style = character.fighting_style
    if sheet.style is not None and sheet.style != style:
        notes.append(f"A mariner of this level has the {style} style anyway, so style does nothing.")
    if sheet.spells:
        notes += spell_choices.only_announced(table, character.spells)
    if (sheet.strength or sheet.character_class) and figures.combatant(table, character).strength != character.strength:
        notes.append("A monk takes no bonus from Strength.")
    return notes


def doubts_ac(ac: int | None, before: int | None) -> bool:
    """Whether it may be ascending. One that the sheet has already was asked about when it came."""
    return ac is not None and ac > limits.WORST_AC and ac != before


def _require_descending(table: Table, name: str, ac: int | None, before: int | None = None) -> None:
    if ac and doubts_ac(ac, before) and "ac_as_typed" not in table.caller.answers:
        raise TwoReadings(
            f"Nothing was changed. Armour class here descends from {limits.WORST_AC}. "
            f"If {name}'s AC {ac} is ascending, which descending AC does it stand for? Games count from 9 or from 10.",
            {f"AC {base - ac}": {"ac": base - ac} for base in UNARMOURED} | {f"Keep AC {ac}": {"ac_as_typed": True}},
            "campaign",
        )


def add(table: Table, request: Sheet) -> Status:
    _check_dm_options(table, request)
    master = _master(table, request)
    character = create(table, request, master.player if master else table.caller.user_id)
    on_weapons = _outfit(table, character, request, master)
    _require_descending(table, character.name, request.ac)
    joining.join_nearby(table, character)
    tally = f" with {names.counted(character.swings, 'swing')}" if character.swings else ""
    journal.log(table, ActionKind.CHARACTER, f"{character.name} joins the party{tally}", [character])
    return replace(status.of_character(table, character), notes=[*_notes_on(table, character, request), *on_weapons])


def edit(table: Table, name: str, request: SheetEdit) -> Done:
    character = roster.find_character(table, name)
    permissions.require_ownership(table, character)
    _check_dm_options(table, request)
    before, thac0_before = cells(table, character), figures.combatant(table, character).thac0
    player_before, vitals = character.player, death.vitals(table)
    if request.clear in request.given():
        raise Refusal(f"That both sets {request.clear} and clears it. Give one or the other.")
    _require_descending(table, character.name, request.ac, character.ac)
    if request.clear:
        character.update({request.clear: getattr(Character, request.clear)})
    change(table, character, request)
    on_weapons = _outfit(table, character, request, _master(table, request))
    require_thac0(character)
    death.follow_an_edit(table, vitals)
    given = henchmen.share_players(
        table,
        attached=[character] if request.henchman_of else [],
        handed_over=[character] if character.player != player_before else [],
    )
    followers = [henchman for henchman in given if henchman is not character]
    notes = list(differences(before, cells(table, character)).values())
    if not notes:
        raise Refusal(
            " ".join(
                [
                    f"That would change nothing on {character.name}'s sheet. Give an option with its new value.",
                    *on_weapons,
                ]
            )
        )
    summaries = [
        f"{before['name']}: {'; '.join(notes)}",
        *(f"{each.name}: {changed('player', None, cells(table, each)['player'])}" for each in followers),
    ]
    action = journal.log(
        table, ActionKind.CHARACTER, " | ".join(summaries), [character, *followers], reason=request.reason
    )
    if character.wounds and request.hp is not None:
        notes.append(f"That leaves {'them ' * character.dead}{character.health}.")
    if character.thac0 is None and (thac0 := figures.combatant(table, character).thac0) != thac0_before:
        notes.append(changed("THAC0 by the table", thac0_before, thac0))
    notes = [people.with_names(table, note) for note in notes]
    notes += [*henchmen.brought_along(followers), *_notes_on(table, character, request), *on_weapons]
    return Done(action, notes, title=f"{character.name}'s sheet is changed")


def use(table: Table, name: str) -> Done:
    character = roster.find_character(table, name)
    if not permissions.plays(table, character):
        raise Refusal(f"{character.name} is neither your character nor lent to you, so cannot be your default.")
    if character.dead:
        raise Refusal(f"{character.name} is dead, so cannot be your default.")
    player = roster.player_record(table) or table.ledger.add(Player(user_id=table.caller.user_id), permanent=True)
    player.default_character = character.id
    return Done(
        journal.log(table, ActionKind.CHARACTER, f"{table.caller.user_name} now plays {character.name}", [character])
    )


def retire(table: Table, name: str) -> Done:
    character = roster.find_character(table, name)
    permissions.require_ownership(table, character)
    character.active = False
    action = journal.log(table, ActionKind.CHARACTER, f"{character.name} retires", [character])
    return Done(action, [f"Their history is kept. The DM can bring them back with /dm undo roll:{action.number}"])


def lend(table: Table, name: str, borrower: tuple[int, str] | None) -> Done:
    character = roster.find_character(table, name)
    permissions.require_ownership(table, character)
    if borrower and borrower[0] != character.player:
        armoury.end_loan(table, character)
        character.lent_to = borrower[0]
        action = journal.log(table, ActionKind.CHARACTER, f"{character.name} is lent to {borrower[1]}", [character])
        return Done(action, [f"To take them back, type /character lend character:{character.name}"])
    if character.lent_to is None:
        raise Refusal(f"{character.name} is not lent to anyone. Name another player to lend them to.")
    armoury.end_loan(table, character)
    return Done(journal.log(table, ActionKind.CHARACTER, f"{character.name} is taken back", [character]))
