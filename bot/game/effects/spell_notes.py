"""What a spell's card says besides its results.

What cannot be worked out is named on the card and left to the table. It is never a reason to refuse the spell.
"""

import rules
from bot.combat import effects, repertoire, turns
from bot.combat.spells import Cast, Casting
from bot.game import name_lists, roster
from bot.game.effects import lengths, saves
from bot.game.effects.spellbook import KnownAs
from bot.game.table import Table
from bot.models.characters import Character
from bot.models.effects import CastRequest, what_it_does
from bot.models.events import What
from bot.models.fights import Fighter
from bot.models.phrases import duration
from bot.models.spell_lists import castings_left
from bot.names import counted
from rules import Roller, SpellVersion

_ONLY_A_CLOCK = "This changes no roll."
_HOW_SPELLS_RETURN = "Spells come back when the DM types /dm time hours:8 rest:true"
_NEEDS_LEVEL = "That takes the caster's class and level, where the class has this spell, or else the level option."


def length(request: CastRequest, known: KnownAs, dice: Roller) -> tuple[int | None, list[str]]:
    """The seconds that it lasts, as `Casting` takes them, with the notes that say so. What is typed wins."""
    spell, version = known.spell, known.version
    seconds, of_its_dice = lengths.as_typed(request, spell, dice)
    if not seconds and version:
        listed = repertoire.listed_seconds(spell, version, known.level, class_known=known.class_known)
        if version.harms or version.heals:
            return listed, []
        if not known.class_known or version.duration(known.level) is None:
            return listed, [f"I could not work out how long it lasts. {_NEEDS_LEVEL} Or give rounds or turns."]
        if listed is None:
            return listed, []
        seconds = listed
    if not seconds:
        return 0, ["It has no duration to track. Give rounds or turns for a spell that lasts."]
    notes = [*of_its_dice, f"It lasts {duration(seconds)}: {counted(seconds // rules.ROUND_SECONDS, 'combat round')}."]
    if request.rounds or lengths.in_rounds(request.duration):
        notes.append(f"Each listed round of a {spell.kind} spell is {duration(spell.seconds(rounds=1))}.")
    return seconds, notes


def _on_hit_points(version: SpellVersion, cast: Cast) -> list[str]:
    command, what = ("/heal", "healing") if version.heals else ("/damage", "damage")
    if not cast.amounts:
        return [f"I could not work out its {what}. {_NEEDS_LEVEL} Enter it with {command}."]
    if cast.results:
        return []
    return [f"It names no character or foe, so no hit points are changed. Enter it with {command}."]


def _on_its_effect(table: Table, casting: Casting, cast: Cast, targets: list[Fighter], lasts: list[str]) -> list[str]:
    version, known = casting.version, effects.known(table)
    rule = known[version.effect] if version and version.effect else None
    if not targets:
        names_nobody = rule or casting.label or casting.seconds is None
        return [*lasts, "It names no character or foe, so no roll is changed." if names_nobody else _ONLY_A_CLOCK]
    notes = [f"{rule.name}: {what_it_does(rule)}.", *lasts] if rule else [*lasts]
    if rule is None and not cast.amounts:
        notes.append(_ONLY_A_CLOCK)
    if casting.seconds is None:
        notes.append(f"It stays until {'its bearer attacks' if version and version.until_attack else 'it is removed'}.")
    if version and version.save == "negates" and not casting.adjusts_saves:
        notes.append(
            "The saves have no adjustment for the number of targets, since that depends on the caster's class."
        )
    if version and version.harmful and not cast.amounts and all(result.escaped for result in cast.results):
        notes = ["The spell takes hold on nobody."]
    if version and version.opposing_effect and cast.opposed:
        opposing = known[version.opposing_effect]
        notes.append(f"{opposing.name} is on {name_lists.named_briefly(cast.opposed)}: {what_it_does(opposing)}.")
    return notes


def on_missing_saves(cast: Cast, targets: list[Fighter]) -> list[str]:
    lacking = (who for who, result in zip(targets, cast.results, strict=False) if result.event(What.NO_SAVE))
    return [f"What the spell does to {who.name} is left to the table.\n{saves.why_no_save(who)}" for who in lacking]


def on_its_results(table: Table, casting: Casting, cast: Cast, targets: list[Fighter], lasts: list[str]) -> list[str]:
    """`lasts` is the notes on its length."""
    version = casting.version
    notes = _on_hit_points(version, cast) if version and (version.harms or version.heals) else []
    notes += lasts if casting.seconds == 0 else _on_its_effect(table, casting, cast, targets, lasts)
    notes += on_missing_saves(cast, targets)
    return [*notes, version.note] if version and version.note else notes


def on_the_turn(table: Table, caster: Fighter, cast: Cast) -> list[str]:
    notes = [f"The spell ends {caster.name}'s {effect.name}." for effect in cast.broken]
    if cast.had_cast or cast.had_attacked:
        deed = roster.what_was_cast(caster) if cast.had_cast else "attacked"
        notes.append(f"{caster.name} has already {deed} in this round.")
    return [*notes, roster.turn_note(table, caster)] if cast.ticked else notes


def _on_their_list(caster: Fighter, name: str, cast: Cast) -> list[str]:
    """A foe's list is the DM's secret."""
    if not isinstance(caster, Character) or not caster.spells:
        return []
    if (left := castings_left(caster).get(name)) is None:
        return [f"{name} is not on {caster.name}'s list."]
    if not cast.crossed_off:
        return [f"{caster.name} had no {name} left. {_HOW_SPELLS_RETURN}"]
    return [f"{caster.name} has {left} more {name}." if left else f"That was {caster.name}'s last {name}."]


def on_its_caster(table: Table, caster: Fighter, casting: Casting, cast: Cast, targets: list[Fighter]) -> list[str]:
    friends = [who for who in targets if who.hostile == caster.hostile and casting.version and casting.version.harmful]
    caught = [f"It catches {name_lists.named_briefly(friends)}, on the caster's own side."] if friends else []
    return caught + _on_their_list(caster, casting.name, cast) + on_the_turn(table, caster, cast)


def on_whoever_is_up(table: Table, name: str) -> list[str]:
    """For a spell that the DM cast in nobody's name. Unlike an attack, that is a thing that a DM may well mean."""
    able = [who for who in turns.up(table, table.fight) if isinstance(who, Character) and name in repertoire.of(who)]
    return [f"{who.name} is up. If the spell was theirs, undo this and add character:{who.name}" for who in able[:1]]
