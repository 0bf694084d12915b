"""Bringing a party or a tally in."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, NoReturn

from bot import names
from bot.errors import InvalidOption, Refusal
from bot.game import joining, journal, people, permissions
from bot.game.campaigns import import_changes
from bot.game.campaigns.imported_lists import Lists
from bot.game.characters import henchmen, sheets
from bot.game.effects import death
from bot.game.foe_kinds import FoeKinds
from bot.game.roster import by_name
from bot.game.table import Table
from bot.models import limits
from bot.models.actions import ActionKind, Done
from bot.models.campaigns import Draft, ImportRequest
from bot.models.characters import Character
from bot.models.imports import ImportChange, PartyPreview
from bot.models.questions import UNARMOURED, TwoReadings
from bot.models.records import Operation
from bot.spreadsheets import hit_points, marks, reading
from bot.spreadsheets.faults import Faults
from bot.spreadsheets.rows import Row

_MOST_FAULTS = 30
"""Of those found inside the transaction, where each may cost a search for the nearest name."""
_MOST_DOUBTS, _ROWS_DOUBTED, _SLIP = 5, 100, 0.75
_MOST_NOTES = 20
_ASCENDING = re.compile(f"{marks.ASCENDING}([0-9]{{2}})")
_GIVE_A_THAC0 = {"class", "level", "thac0"}


class Parsed(NamedTuple):
    text: str
    party: reading.Party
    lists: list[Lists]
    """For each row."""
    doubts: list[str]


def _doubts(table: Table, rows: list[Row]) -> Iterator[str]:
    """New names that are very like that of a character whom the file leaves out."""
    typed = {names.fold(row.sheet.name): row.sheet.name for row in rows if row.sheet.name}
    here = {names.fold(character.name): character.name for character in table.characters}
    left_out = [name for key, name in here.items() if key not in typed]
    for name in islice((name for key, name in typed.items() if key not in here), _ROWS_DOUBTED):
        if close := names.near_misses(name, left_out, _SLIP):
            yield f"{name} would be a new character. If you meant {close[0]}, correct the name and import again."


def _descending(row: Row, unarmoured: int) -> Row:
    if row.sheet.ac is None:
        return row
    if (ac := unarmoured - row.sheet.ac) > limits.AC[1]:
        raise Refusal(f"AC {row.sheet.ac}, in {row.where.in_a_sentence}, cannot be ascending. Correct the sheet.")
    return replace(row, sheet=row.sheet.model_copy(update={"ac": ac}))


def _require_descending(table: Table, rows: list[Row]) -> None:
    before = {names.fold(character.name): character.ac for character in table.characters}
    sheet_of = {row.sheet.name or "": row.sheet for row in rows}
    high = [name for name, sheet in sheet_of.items() if sheets.doubts_ac(sheet.ac, before.get(names.fold(name)))]
    if high and "unarmoured" not in table.caller.answers:
        ac = sheet_of[high[0]].ac or 0
        raise TwoReadings(
            f"Nothing was imported. Armour class here descends from {limits.WORST_AC}, and {high[0]} has AC {ac}. "
            "Is the column ascending? If so, all of it is converted in the same way.",
            {f"Ascending: {ac} is AC {base - ac}": {"unarmoured": base} for base in UNARMOURED}
            | {"Keep them as they are": {"unarmoured": None}},
            "campaign",
        )


def parse(table: Table, text: str) -> Parsed:
    """A long read. Matching thousands of names takes seconds, which other servers must not wait for."""
    carried = {names.fold(character.name): character.weapons for character in table.characters}
    # The answer goes into the text, which is all that Apply has.
    if unarmoured := table.caller.answers.get("unarmoured"):
        text = f"{marks.ASCENDING}{unarmoured}{text}"
    ascending, kinds = _ASCENDING.match(text), FoeKinds(table)
    cells = text[ascending.end() :] if ascending else text
    party = reading.read_party(cells, carried.keys(), people.Directory(table).person_called)
    if ascending:
        party = party._replace(rows=[_descending(row, int(ascending[1])) for row in party.rows])
    lists = [Lists(table, kinds, row, carried.get(names.fold(row.sheet.name or ""), ())) for row in party.rows]
    return Parsed(text, party, lists, list(islice(_doubts(table, party.rows), _MOST_DOUBTS)))


def _set_lists(table: Table, character: Character, row: Row, lists: Lists, faults: Faults) -> None:
    if lists.before != character.weapons:
        lists = Lists(table, FoeKinds(table), row, character.weapons)
    for item, problem in lists.problems:
        faults.add(item.where, item.column, problem)
    lists.apply(character)


@contextmanager
def _noting(faults: Faults, row: Row, column: str = "name") -> Iterator[None]:
    try:
        yield
    except InvalidOption as invalid:
        faults.add(row.where, invalid.option, invalid.problem)
    except Refusal as refusal:
        faults.add(row.where, column, str(refusal))


def _unknown(name: str, known: dict[str, Character]) -> NoReturn:
    """An import takes whole names only: there is nobody at hand to say which one a fragment meant."""
    advice = "Add them first, or import them with their class and level."
    raise Refusal(f"There is no character called {names.quoted(name)}.{names.nearest(name, known)} {advice}")


def _find(name: str, by_folded_name: dict[str, Character]) -> Character:
    return by_folded_name.get(names.fold(name)) or _unknown(name, by_name(by_folded_name.values()))


def _find_master(name: str, by_folded_name: dict[str, Character]) -> Character:
    """Whole words of one name will do, as in Bede for Father Bede, since the preview shows who was found."""
    if (key := names.fold(name)) in by_folded_name:
        return by_folded_name[key]
    found = [character for whole, character in by_folded_name.items() if f" {key} " in f" {whole} "]
    if len(found) > 1:
        raise Refusal(f"{names.quoted(name)} could be {names.listed(by_name(found))}. Give the whole name.")
    return found[0] if found else _find(name, by_folded_name)


def _enter(table: Table, row: Row, known: dict[str, Character]) -> Character:
    name = row.sheet.name or ""
    if row.whole_line and names.fold(row.whole_line) in known:
        raise Refusal(f"{names.quoted(row.whole_line)} is a whole name. Put a colon before the tally, as in Garth: 11.")
    if names.fold(name) not in known and row.sheet.given().keys() - {"name", "swings"}:
        return sheets.create(table, row.sheet, None)
    character = _find(name, known)
    # The name only finds them: "garth" in a hurried tally should not rename Garth.
    sheets.change(table, character, row.sheet.model_copy(update={"name": None}))
    sheets.require_thac0(character)
    return character


def _enter_all(table: Table, rows: list[Row], faults: Faults) -> list[Character]:
    """One who cannot be entered gets a stand-in, so that the rest of their row is still checked."""
    known = {names.fold(character.name): character for character in table.characters}
    entered = []
    for row in rows:
        name = row.sheet.name or ""
        character = known.get(names.fold(name))
        # With a bad level left out, the lack of a THAC0 would be named as a second fault.
        if not row.bad_columns & _GIVE_A_THAC0:
            with _noting(faults, row):
                character = _enter(table, row, known)
        entered.append(character or Character(id=-1, name=name, hp=row.sheet.hp))
    return entered


def _set_wounds(table: Table, character: Character, row: Row) -> None:
    if row.current_hp and row.bad_columns.isdisjoint(hit_points.COLUMNS):
        wounds = hit_points.wounds(row.current_hp, character.hp)
        if wounds != character.wounds:
            table.ledger.change(character, "wounds", Operation.SET, wounds)


def _share_players(
    table: Table, rows: list[Row], entered: list[Character], players_before: dict[int, int | None]
) -> list[Character]:
    """Returns those who got a player without being in the file."""
    both = list(zip(rows, entered, strict=True))
    given = henchmen.share_players(
        table,
        attached=[character for row, character in both if row.henchman_of],
        handed_over=[character for character in entered if character.player != players_before.get(character.id)],
        staying={character.id for row, character in both if not row.names_no_player},
    )
    in_the_file = {character.id for character in entered}
    return [henchman for henchman in given if henchman.id not in in_the_file]


def _take_in(table: Table, parsed: Parsed) -> tuple[dict[int, ImportChange], list[str]]:
    """Makes the changes, and returns them by character, with any notes. Any fault refuses them all."""
    rows, faults = parsed.party.rows, Faults(parsed.party.faults, _MOST_FAULTS)
    before = {character.id: import_changes.snapshot(table, character) for character in table.characters}
    players = {character.id: character.player for character in table.characters}
    vitals = death.vitals(table)
    entered = _enter_all(table, rows, faults)
    everyone = {names.fold(character.name): character for character in (*table.characters, *entered)}
    for row, character, lists in zip(rows, entered, parsed.lists, strict=True):
        if row.henchman_of:
            # Cleared first, so that a file may swap a master and a henchman.
            character.henchman_of = None
        _set_lists(table, character, row, lists, faults)
        with _noting(faults, row):
            _set_wounds(table, character, row)
    for row, character in zip(rows, entered, strict=True):
        with _noting(faults, row, "henchman_of"):
            if row.henchman_of:
                henchmen.attach(table, character, _find_master(row.henchman_of, everyone))
    faults.refuse_if_any()
    death.follow_an_edit(table, vitals)
    absent = _share_players(table, rows, entered, players) if parsed.party.shares_players else []
    return import_changes.describe(table, [*entered, *absent], before), henchmen.brought_along(absent)


def preview(table: Table, parsed: Parsed, request: ImportRequest) -> PartyPreview:
    """The preview is the import itself, made and then rolled back."""
    require_importer(table)
    on_lists = dict.fromkeys(note for lists in parsed.lists for note in lists.notes)
    text, notes = marks.DRAFT + parsed.text, [*parsed.doubts, *parsed.party.notes, *islice(on_lists, _MOST_NOTES)]
    with table.campaign.trial() as copy:
        changes, on_henchmen = _take_in(Table(copy, table.caller, table.dice), parsed)
    _require_descending(table, parsed.party.rows)
    if changes:
        draft = Draft(text, request.reason, import_changes.in_full(changes))
        table.campaign.save_draft(table.caller.interaction_id, draft)
    shown = [
        change._replace(lines=[people.with_names(table, line) for line in change.lines]) for change in changes.values()
    ]
    return PartyPreview(table.caller.interaction_id, shown, [*on_henchmen, *notes])


def _pending(table: Table, draft_id: int) -> Draft:
    require_importer(table)
    journal.once(table, f"import:{draft_id}", "That import has already been applied, as #{number}.")
    if (draft := table.campaign.draft(draft_id)) is None:
        raise Refusal("That preview has been replaced by newer ones. Run /dm import again.")
    return draft


def draft_text(table: Table, draft_id: int) -> str:
    """What to `parse` for `apply`."""
    text = _pending(table, draft_id).text
    if text.startswith(marks.DRAFT):
        return text.removeprefix(marks.DRAFT)
    # A preview that an earlier release made must be read as it was then, or Apply would do more than it showed.
    return text if text.startswith(marks.SECOND_RELEASE) else marks.FIRST_RELEASE + text


def apply(table: Table, draft_id: int, parsed: Parsed) -> Done:
    draft = _pending(table, draft_id)
    known = {character.id for character in table.characters}
    changes, _ = _take_in(table, parsed)
    if not changes:
        raise Refusal("The party already matches that import, so there is nothing to change.")
    if import_changes.in_full(changes) != draft.shown:
        raise Refusal("The party has changed since that preview, so it might lose a swing. Run /dm import again.")
    touched = [character for character in table.characters if character.id in changes]
    for character in touched:
        if character.id not in known:
            joining.join_nearby(table, character)
    action = journal.log(table, ActionKind.IMPORT, f"Import: {draft.shown}", touched, reason=draft.reason)
    notes = [
        names.listed((c.name for c in touched), 30) + ".",
        f"To take all of it back, type /dm undo roll:{action.number}",
    ]
    return Done(action, notes, title=f"Imported {names.counted(len(changes), 'character')}")


def require_importer(table: Table) -> None:
    permissions.require_dm(table, "import")
