"""Which spell a name means, and which version of it the caster has."""

from dataclasses import dataclass, replace

import rules
from bot import names
from bot.combat import repertoire
from bot.errors import InvalidOption
from bot.game import permissions
from bot.game.table import Table
from bot.models import limits, spell_lists
from bot.models.effects import CastRequest, KnownSpell
from bot.models.fights import Fighter
from bot.models.questions import TwoReadings
from rules import Spell, SpellKind, SpellVersion

_KINDS = {"Combat: 10-second rounds": SpellKind.COMBAT, "Utility: 1-minute rounds": SpellKind.UTILITY}


def known(table: Table) -> dict[str, Spell]:
    return {spell.name: spell for spell in (*rules.SPELLS, *(known.spell for known in table.ledger.all(KnownSpell)))}


@dataclass(frozen=True)
class KnownAs:
    """A spell as this caster, in this campaign, has it."""

    spell: Spell
    """With the kind and the casting time of this cast."""
    segments_known: int | None
    """The casting time that the campaign knows, whatever was typed."""
    version: SpellVersion | None
    level: int | None
    class_known: bool
    """Whether the version is surely the caster's own."""
    notes: list[str]


def _version(name: str, caster: Fighter | None) -> tuple[SpellVersion | None, int | None, bool]:
    """The spell's version, the caster's level for it, and whether that version is certain."""
    version, level = repertoire.version_of(caster, name)
    return version, level or None, repertoire.is_certain(name, level)


def _learn(table: Table, request: CastRequest, earlier: Spell | None, usual: Spell) -> list[str]:
    """A player may fill in what is not known yet; only the DM changes what is."""
    typed = replace(usual, kind=request.kind or usual.kind, segments=request.segments or usual.segments)
    kept = typed if permissions.is_dm(table) else replace(usual, segments=usual.segments or typed.segments)
    if earlier is not None and kept == usual:
        return []
    record = next((each for each in table.ledger.all(KnownSpell) if each.spell.name == kept.name), None)
    (record or table.remember(KnownSpell(spell=kept), "spells")).spell = kept
    return [
        f"Remembered as a {kept.kind} spell"
        + (f" of {names.counted(kept.segments, 'segment')}." if kept.segments else ".")
    ]


def names_in_use(table: Table, caster: Fighter | None = None) -> list[str]:
    """Those of the known spells, and the others that are on the party's lists or the caster's."""
    listed = (name for who in (*table.characters, *([caster] if caster else [])) for name in who.spells)
    return list(dict.fromkeys((*known(table), *listed)))


def name_of(table: Table, request: CastRequest, caster: Fighter | None = None) -> str:
    """The name of the spell that is meant, which may be a new one."""
    meant = spell_lists.meant_by(request.spell, names_in_use(table, caster), may_well_be_new=request.kind is not None)
    return meant or names.in_quotation_marks(request.spell) or request.spell


def _which_kind(name: str, caster: Fighter | None) -> TwoReadings:
    # The answer must mean the same caster, whoever is up by then.
    settled = {"spell": f'"{name}"'} | ({"character": caster.name} if caster else {})
    return TwoReadings(
        f"{names.quoted(name)} is a new spell, and has not been cast yet. Is it only good for fighting, "
        "or has it other uses too? That sets how long its rounds are, and this campaign will remember.",
        {label: settled | {"kind": kind} for label, kind in _KINDS.items()},
    )


def look_up(table: Table, request: CastRequest, caster: Fighter | None) -> KnownAs:
    name = name_of(table, request, caster)
    earlier = known(table).get(name)
    if len(name) > limits.NAME_LENGTH and earlier is None:
        raise InvalidOption("spell", f"use 1 to {limits.NAME_LENGTH} characters.")
    usual = earlier or Spell(name, request.kind or SpellKind.COMBAT)
    if earlier is None and request.kind is None:
        if request.rounds or request.turns or request.duration:
            raise _which_kind(name, caster)
        # A kind sets only the length of rounds, so this needs none. With none, there is nothing to remember it as.
        return KnownAs(replace(usual, segments=request.segments), request.segments, None, None, False, [])
    version, level, class_known = _version(usual.name, caster)
    remembered = any(kept.spell.name == usual.name for kept in table.ledger.all(KnownSpell))
    if remembered and request.kind not in (None, usual.kind):
        permissions.require_dm(table, f"make {usual.name} anything but a {usual.kind} spell")
    if version and class_known and not (remembered and usual.segments):
        usual = replace(usual, segments=version.segments)
    notes = _learn(table, request, earlier, usual)
    spell = replace(usual, kind=request.kind or usual.kind, segments=request.segments or usual.segments)
    if version and request.level and not class_known:
        class_known = True
        notes.append(
            f"This is the {version.caster}'s version of the spell. For the other's duration, give rounds or turns."
        )
    segments = spell.segments if permissions.is_dm(table) else usual.segments or spell.segments
    return KnownAs(spell, segments, version, request.level or level, class_known, notes)
