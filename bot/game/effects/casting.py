"""/cast: who casts, whether they may, and on whom."""

import rules
from bot import names
from bot.combat import order, repertoire, spells
from bot.combat.spells import Casting
from bot.errors import Refusal
from bot.game import journal, name_lists, permissions, roster
from bot.game.effects import death, spell_notes, spellbook, wounds
from bot.game.effects.spellbook import KnownAs
from bot.game.table import Table
from bot.models.actions import ActionKind, Done
from bot.models.attacks import Share
from bot.models.characters import Character
from bot.models.effects import CastRequest
from bot.models.events import What
from bot.models.fights import Fighter
from bot.models.resolutions import Resolution


def _melee_note(table: Table, caster: Fighter, known: KnownAs) -> str:
    spell = known.spell
    if spell.castable_in_melee and known.segments_known == 1:
        return "Cast in melee: a 1-segment spell cannot be interrupted."
    if permissions.is_dm(table):
        return "Cast in melee by the DM's leave."
    if known.segments_known is None:
        raise Refusal(f"{caster.name} is in melee, so the casting time matters. Add segments with the spell's own.")
    raise Refusal(
        f"{caster.name} is in melee, where only a 1-segment spell can be cast, and {spell.name} takes "
        f"{max(known.segments_known, spell.segments or 0)}. "
        "Wait a round clear of it, or ask the DM to cast it for you."
    )


def _targets(table: Table, caster: Fighter | None, known: KnownAs, on: str | None) -> list[Fighter]:
    """Nobody, for text that is only a label. With no text, a spell has its usual targets, if it has any."""

    def me() -> Fighter:
        if caster is None:
            raise Refusal("Who is casting? Name them with the character option.")
        return caster

    if on is not None:
        try:
            return [] if names.in_quotation_marks(on) else name_lists.find(table, on, me)
        except name_lists.NamesNobody:
            return []
        except name_lists.NearMiss as slip:
            raise Refusal(f"{slip} If it is only a label, put all of it in quotation marks.") from None
    usual = known.version.usual_target if known.version else None
    if caster is None or usual is None:
        return []
    return [caster] if usual == "caster" else order.side(table, hostile=caster.hostile == (usual == "allies"))


def cast_at(table: Table, caster: Fighter | None, request: CastRequest, picked: list[Fighter] | None = None) -> Done:
    """Targets are `picked` from a menu, or else read from the request."""
    if caster:
        roster.require_free_to_act(table, caster)
    of_caster = roster.hindrance_notes(table, caster) if caster else []
    known = spellbook.look_up(table, request, caster)
    if caster and order.in_melee(table, caster):
        of_caster.append(_melee_note(table, caster, known))
    targets = picked or _targets(table, caster, known, request.on)
    if known.version:
        death.require_no_dead_character(targets)
    if known.version and known.version.heals:
        wounds.require_may_heal(table, targets)
    # A campaign's own spell may well be meant for the dead, as Animate dead is.
    elif targets and all(who.dead for who in targets) and any(each.name == known.spell.name for each in rules.SPELLS):
        raise Refusal(f"{known.spell.name} does nothing to the dead. {' '.join(map(roster.out_of_play, targets[:3]))}")
    seconds, lasts = spell_notes.length(request, known, table.dice)
    label = names.in_quotation_marks(request.on) or request.on
    casting = Casting(known.spell.name, known.version, known.level, seconds, known.class_known, label)
    done = spells.cast(table, caster, casting, targets)
    notes = spell_notes.on_its_results(table, casting, done, targets, lasts)
    if request.level and known.version is None:
        notes.append("level does nothing for this spell, since I do not know what it does.")
    if caster:
        notes += of_caster + spell_notes.on_its_caster(table, caster, casting, done, targets)
    else:
        notes += spell_notes.on_whoever_is_up(table, casting.name)
    # That a spell with no save took hold goes without saying.
    results = tuple(result for result in done.results if [event.what for event in result.events] != [What.BEGUN])
    heals = bool(known.version and known.version.heals)
    resolution = Resolution(results, done.amounts, heals, (*notes, *known.notes), natural20=table.setup.natural20)
    on = name_lists.named_briefly(targets) or label
    summary = f"{caster.name if caster else 'The DM'} casts {casting.name}" + (f" on {on}" if on else "")
    about = {who.id: Share() for who in targets if isinstance(who, Character)} | resolution.shares(
        caster.id if isinstance(caster, Character) else None
    )
    payload = resolution if resolution.results or resolution.amounts else None
    return Done(journal.log(table, ActionKind.CAST, summary, about, payload=payload), list(resolution.notes))


def _caster(table: Table, request: CastRequest) -> Fighter | None:
    """Someone who names nobody means their default character, unless only another of theirs has the spell."""
    if request.character is None and roster.acts_as_dm(table):
        return None
    if request.character is not None:
        return roster.actor(table, request.character)
    spell = spellbook.name_of(table, request)
    theirs = [who for who in table.characters if who.in_play and permissions.plays(table, who)]
    of_its_class = [who for who in theirs if repertoire.version_of(who, spell)[1] is not None]
    able = [who for who in theirs if spell in repertoire.of(who)] or of_its_class
    if not able or roster.default_character(table) in able:
        return roster.actor(table, None)
    if len(able) > 1:
        choices = " or ".join(who.name for who in able)
        raise Refusal(f"Who casts {spell}, {choices}? Name them with the character option.")
    return able[0]


def cast(table: Table, request: CastRequest) -> Done:
    return cast_at(table, _caster(table, request), request)
