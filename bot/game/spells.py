"""Casting a spell, and ending one early."""

from dataclasses import replace

import rules
from bot import names
from bot.errors import Refusal
from bot.game import turns
from bot.game.table import Table
from bot.models import limits
from bot.models.actions import ActionKind
from bot.models.records import Effect, Fighter, KnownSpell
from bot.models.requests import CastRequest
from bot.models.results import Done
from bot.models.words import duration
from rules import Spell, SpellKind


def spellbook(table: Table) -> dict[str, Spell]:
    return {spell.name: spell for spell in (*rules.SPELLS, *(known.spell for known in table.ledger.all(KnownSpell)))}


def _remember(table: Table, spell: Spell) -> None:
    remembered = table.ledger.all(KnownSpell)
    if known := next((known for known in remembered if known.spell.name == spell.name), None):
        known.spell = spell
    elif len(remembered) < limits.REMEMBERED:
        table.ledger.add(KnownSpell(spell=spell))
    else:
        raise Refusal(f"A campaign remembers at most {limits.REMEMBERED} spells of its own.")


def _spell(table: Table, request: CastRequest) -> tuple[Spell, Spell]:
    """The spell as the campaign knows it, and as it is cast this time."""
    book = spellbook(table)
    known = names.whole(request.spell, book)
    if known is None and request.kind is None:
        raise Refusal(
            f"{names.quoted(request.spell)} is a new spell.{names.nearest(request.spell, book)} Add kind:combat if it "
            "is only good for fighting (10-second rounds), or kind:utility if it has other uses (1-minute rounds)."
        )
    known = known or Spell(request.spell, request.kind or SpellKind.COMBAT)
    cast = replace(known, kind=request.kind or known.kind, segments=request.segments or known.segments)
    # A player may fill in what is not known yet; only the DM changes what is.
    known = cast if table.is_dm else replace(known, segments=known.segments or cast.segments)
    if book.get(known.name) != known:
        _remember(table, known)
    return known, cast


def _in_melee(table: Table, who: Fighter) -> bool:
    fight = table.fight
    recent = turns.rolls_since(table, fight, fight.round - 1) if fight else ()
    return any(roll.melee and who.id in (roll.attacker_id, roll.aim.target_id) for roll in recent)


def _melee_note(table: Table, caster: Fighter, known: Spell, cast: Spell) -> str:
    if known.castable_in_melee and cast.castable_in_melee:
        return "Cast in melee: a 1-segment spell cannot be interrupted."
    if table.is_dm:
        return "Cast in melee by the DM's leave."
    if known.segments is None:
        raise Refusal(f"{caster.name} is in melee, so the casting time matters. Add segments with the spell's own.")
    raise Refusal(
        f"{caster.name} is in melee, where only a 1-segment spell can be cast, and {known.name} takes "
        f"{max(known.segments, cast.segments or 0)}. Wait a round clear of it, or ask the DM to cast it for you."
    )


def cast(table: Table, request: CastRequest) -> Done:
    by_the_dm = table.is_dm and request.character is None and table.default_character() is None
    caster = None if by_the_dm else table.actor(request.character)
    caster_name = caster.name if caster else "The DM"
    known, spell = _spell(table, request)
    notes = [_melee_note(table, caster, known, spell)] if caster and _in_melee(table, caster) else []
    subject = names.whole(request.on, table.fighters(table.fight)) if request.on else None
    on = subject.name if subject else request.on
    if seconds := spell.seconds(request.rounds, request.turns):
        if len(table.ledger.all(Effect)) >= limits.EFFECTS:
            raise Refusal(f"At most {limits.EFFECTS} effects run at once. The DM can end one with /dm dispel.")
        table.ledger.add(Effect(name=spell.name, caster=caster_name, on=on, seconds=seconds))
        notes.insert(
            0, f"It lasts {duration(seconds)}: {names.counted(seconds // rules.ROUND_SECONDS, 'combat round')}."
        )
        if request.rounds:
            notes.insert(1, f"Each listed round of a {spell.kind} spell is {duration(spell.seconds(rounds=1))}.")
    else:
        notes.append("It has no duration to track. Give rounds or turns for a spell that lasts.")
    summary = f"{caster_name} casts {spell.name}" + (f" on {on}" if on else "")
    return Done(table.log(ActionKind.CAST, summary, [who for who in (caster, subject) if who]), notes)


def dispel(table: Table, name: str) -> Done:
    table.require_dm("end an effect")
    effect = names.find(name, {effect.title: effect for effect in table.ledger.all(Effect)}, "running effect")
    effect.active = False
    return Done(table.log(ActionKind.CAST, f"{effect.title} is ended early"))
