"""The list of spells that is typed for a character or a foe."""

from collections.abc import Sequence

from bot import names
from bot.errors import InvalidOption, Refusal
from bot.game.effects import spellbook
from bot.game.table import Table
from bot.models import limits, spell_lists
from bot.stat_lines.fields import Notes
from bot.stat_lines.spells import read_spells
from rules.spell_index import indexed_as, spelling


def taken_for(written: str, spell: str) -> list[str]:
    return (
        []
        if spelling(written) == spelling(spell) or names.is_name_of(written, spell)
        else [f"I took {names.quoted(written)} to mean {spell}."]
    )


def _as_written(text: str) -> list[str]:
    written = read_spells(text, unread := Notes())
    if unread.phrases:
        how = f"write names of up to {limits.NAME_LENGTH} characters with commas, as in bless, sleep x2."
        raise InvalidOption("spells", f"{how} I cannot read {names.listed(unread.phrases, 3)}.")
    if not 1 <= len(written) <= limits.SPELLS_KNOWN:
        raise InvalidOption("spells", f"give 1 to {limits.SPELLS_KNOWN} spells, or none.")
    return written


def typed(table: Table, text: str, notes: list[str]) -> tuple[str, ...]:
    """Every doubtful name is asked about at once."""
    if names.fold(text) == "none":
        return ()
    written, known = [*map(spell_lists.name_and_mark, _as_written(text))], spellbook.names_in_use(table)
    spells, doubts = {}, []
    for each in dict(written):
        name = names.in_quotation_marks(each) or each
        try:
            spells[each] = spell_lists.meant_by(each, known, may_well_be_new=True) or name[:1].upper() + name[1:]
        except Refusal as doubt:
            doubts.append(str(doubt))
        else:
            notes += taken_for(name, spells[each])
            known = list(dict.fromkeys((*known, spells[each])))
    if doubts:
        raise InvalidOption("spells", " ".join(doubts))
    return tuple(spells[each] + mark for each, mark in written)


def only_announced(table: Table, spells: Sequence[str]) -> list[str]:
    book, notes = spellbook.known(table), []
    others = [spell for spell in spell_lists.named_in(spells) if spell not in book]
    for lack, is_indexed in (("have no figures for", True), ("do not know", False)):
        if some := [spell for spell in others if bool(indexed_as(spell)) == is_indexed]:
            them = "it" if len(some) == 1 else "them"
            notes.append(f"I {lack} {names.listed(some)}, and will do nothing more than announce {them}.")
    return notes
