"""What a spell's card says besides its results."""

import rules
from bot.cogs.effects import effects
from bot.cogs.spells.spellbook import CastRequest, KnownAs
from bot.combat import effects as combat_effects
from bot.combat import spells
from bot.combat.records.characters import Character
from bot.combat.records.effects import what_it_does
from bot.combat.records.events import What
from bot.combat.records.fights import Fighter
from bot.combat.records.rolls import TargetResult
from bot.combat.spells import Cast, Casting, castings_left
from bot.table import roster
from bot.table.table import Table
from bot.words import counted, duration, numbered
from rules import Roller

_ONLY_A_CLOCK = "This changes no roll."
_HOW_SPELLS_RETURN = "Spells come back when the DM types /dm time hours:8 rest:true"


def length(request: CastRequest, known: KnownAs, dice: Roller) -> tuple[int | None, list[str]]:
    """The seconds that it lasts, as `Casting` takes them, with the notes that say so. What is typed wins."""
    spell, version = known.spell, known.version
    seconds, of_its_dice = effects.as_typed(request, spell, dice)
    if not seconds and version:
        listed = spells.listed_seconds(spell, version, known.level, class_known=known.class_known)
        if version.harms or version.heals or listed is None:
            return listed, []
        seconds = listed
    if not seconds:
        return 0, ["It has no duration to track. To time a spell that lasts, give /cast its rounds or turns."]
    notes = [*of_its_dice, f"It lasts {duration(seconds)}: {counted(seconds // rules.ROUND_SECONDS, 'combat round')}."]
    if request.rounds or effects.in_rounds(request.duration):
        notes.append(f"Each listed round of a {spell.kind} spell is {duration(spell.seconds(rounds=1))}.")
    return seconds, notes


def _on_its_effect(table: Table, casting: Casting, cast: Cast, targets: list[Fighter], lasts: list[str]) -> list[str]:
    version, known = casting.version, combat_effects.known(table)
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
        notes.append(f"{opposing.name} is on {roster.named_briefly(cast.opposed)}: {what_it_does(opposing)}.")
    return notes


def _by_kind(fighters: list[Fighter]) -> str:
    kinds: dict[str, list[str]] = {}
    for who in fighters:
        kinds.setdefault(who.kind, []).append(who.name)
    return ", ".join(map(numbered, kinds.values()))


def _on_its_bands(cast: Cast, targets: list[Fighter]) -> list[str]:
    """Who sleeps. Any band or die would tell something of a hidden foe, if only that it is in none of those shown."""
    asleep = [who for who, result in zip(targets, cast.results, strict=True) if not result.escaped and not who.dead]
    notes = [f"{_by_kind(asleep)} {'falls' if len(asleep) == 1 else 'fall'} asleep."] if asleep else []
    if awake := [who for who, result in zip(targets, cast.results, strict=True) if result.event(What.IMMUNE)]:
        notes.append(f"{_by_kind(awake)} {'is' if len(awake) == 1 else 'are'} not affected.")
    shown = [] if any(who.hidden for who in targets) else cast.band_rolls
    return notes + [f"Rolled {each.total} on {each.dice} for those of up to {most} hit dice." for most, each in shown]


def shown_results(casting: Casting, cast: Cast) -> tuple[TargetResult, ...]:
    """That a spell with no save took hold goes without saying, and the notes say whom one with bands passed over."""
    unsaid = [[What.BEGUN], [What.IMMUNE]] if casting.version and casting.version.bands else [[What.BEGUN]]
    return tuple(result for result in cast.results if [event.what for event in result.events] not in unsaid)


def on_its_results(table: Table, casting: Casting, cast: Cast, targets: list[Fighter], lasts: list[str]) -> list[str]:
    """`lasts` is the notes on its length."""
    version = casting.version
    notes = _on_its_bands(cast, targets) if version and version.bands else []
    if cast.amounts and not targets:
        notes.append("It names no character or foe, so no hit points are changed.")
    notes += lasts if casting.seconds == 0 else _on_its_effect(table, casting, cast, targets, lasts)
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
    if name not in (castings := castings_left(caster)):
        return [f"{name} is not on {caster.name}'s list."]
    if (left := castings[name]) is None:
        return []
    if not cast.crossed_off:
        return [f"{caster.name} had no {name} left. {_HOW_SPELLS_RETURN}"]
    return [f"{caster.name} has {left} more {name}." if left else f"That was {caster.name}'s last {name}."]


def on_its_caster(table: Table, caster: Fighter, casting: Casting, cast: Cast, targets: list[Fighter]) -> list[str]:
    friends = [who for who in targets if who.hostile == caster.hostile and casting.version and casting.version.harmful]
    caught = [f"It catches {roster.named_briefly(friends)}, on the caster's own side."] if friends else []
    return caught + _on_their_list(caster, casting.name, cast) + on_the_turn(table, caster, cast)
