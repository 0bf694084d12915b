"""/cast, of a spell or of a foe's power: who casts, whether they may, and on whom."""

from collections.abc import Sequence

import rules
from bot import names, words
from bot.cogs.attack import aiming, attack
from bot.cogs.attack.card import card_of
from bot.cogs.effects import effects, wounds
from bot.cogs.spells import spellbook
from bot.cogs.spells.spellbook import CastRequest, KnownAs
from bot.combat import attacks, order, targeting, turns
from bot.combat import effects as combat_effects
from bot.combat import spells as combat_spells
from bot.combat.records.characters import Character
from bot.combat.records.effects import what_it_does
from bot.combat.records.events import What
from bot.combat.records.fights import Fighter
from bot.combat.records.foes import Foe
from bot.combat.records.rolls import Aim, Amount, Resolution, Share, TargetResult
from bot.combat.spells import Cast, Casting, castings_left, repertoire, version_of
from bot.errors import Answers, Refusal, TwoReadings
from bot.readers import spells
from bot.store.actions import Action, ActionKind
from bot.table import journal, permissions, roster
from bot.table.table import Table
from bot.ui import cards
from bot.ui.reply import Reply
from bot.words import counted, duration, numbered
from rules import Dice, Does, Power, Roller, SpellVersion, When

_CASTERS_OFFERED = 5


def _answer(action: Action, notes: Sequence[str] = ()) -> Reply:
    """Returns a spell's card. One that rolled nothing needs none."""
    return card_of(action) if action.payload else cards.done(action, notes)


def _melee_note(table: Table, caster: Fighter, known: KnownAs) -> str:
    spell = known.spell
    if spell.castable_in_melee and known.segments_known == 1:
        return "Cast in melee: a 1-segment spell cannot be interrupted."
    if permissions.is_dm(table):
        return "Cast in melee by the DM's leave."
    if known.segments_known is None:
        raise Refusal(
            f"{caster.name} is in melee, so the casting time matters. Add segments to /cast, with the spell's own."
        )
    raise Refusal(
        f"{caster.name} is in melee, where only a 1-segment spell can be cast, and {spell.name} takes "
        f"{max(known.segments_known, spell.segments or 0)}. "
        "Wait a round clear of it, or ask the DM to cast it for you."
    )


def _is_resolved(known: KnownAs) -> bool:
    """Whether the bot does something to its targets."""
    return bool(known.version and (known.version.effect or known.version.harms or known.version.heals))


def _require_level(request: CastRequest, known: KnownAs, caster: Fighter | None, targets: list[Fighter]) -> None:
    version = known.version
    if version is None or known.level or not _is_resolved(known):
        return
    if version.harms or version.heals:
        needs = "its damage" if version.dice(None) is None or version.missiles(None) is None else None
    elif caster and version.reach == "one a level" and len(targets) > 1:
        needs = "how many it reaches"
    else:
        needs = "how long it lasts" if not request.is_timed and version.duration(None) is None else None
    if needs:
        whose = f", and {caster.name} has none in a class with that spell" if caster else ""
        raise Refusal(f"{version.name} needs a level for {needs}{whose}. Add level to /cast.")


def may_fall_on(table: Table, version: SpellVersion, who: Fighter) -> bool:
    """Says whether the caller may cast a spell on a fighter."""
    if version.effect and version.harmful:
        return effects.may_put_on(table, combat_effects.known(table)[version.effect], who)
    return True


def _require_in_reach(version: SpellVersion, level: int | None, caster: Fighter, targets: list[Fighter]) -> None:
    if version.reach == "caster" and any(who is not caster for who in targets):
        raise Refusal(f"{version.name} reaches only its caster.")
    if (most := version.most_targets(level)) and len(targets) > most:
        at_level = f" at level {level}" if isinstance(version.reach, str) else ""
        reach = "one" if most == 1 else most
        raise Refusal(
            f"{version.name} reaches {reach}{at_level}, and that is {len(targets)}. Choose whom it is cast on."
        )


def _require_targets(table: Table, version: SpellVersion, targets: list[Fighter]) -> None:
    wounds.require_no_dead_character(targets)
    if version.effect and version.harmful:
        effects.require_may_put_on(table, combat_effects.known(table)[version.effect], targets)
    if version.heals:
        wounds.require_may_heal(table, targets)
        if targets and not any(wounds.needs_healing(table, who) for who in targets):
            raise Refusal(f"There is nothing to heal on {roster.named_briefly(targets)}. Choose someone who is hurt.")


def require_saves(table: Table, cast: Cast, targets: list[Fighter]) -> None:
    """Who must save is known only once their defences are tried. The refusal takes the whole casting back."""
    results = zip(targets, cast.results, strict=False)
    wounds.require_figures(table, [who for who, result in results if result.event(What.NO_SAVE)])


def _ask_on_whom(table: Table, caster: Fighter | None, version: SpellVersion, level: int | None) -> None:
    """A table that keeps its own figures may want only the dice or the clock, which is plain if there are no foes."""
    question = f"Whom is {version.name} cast on? Name them with the on option"
    if version.heals:
        raise Refusal(f"{question}.")
    if "on_nobody" in table.caller.answers or not (table.fight and order.side(table, hostile=True)):
        return
    choices = {}
    if caster and version.harmful and (usual := targeting.usual_target(table, table.fight, caster)):
        choices[usual.name] = usual.name
        enemies = order.side(table, hostile=not caster.hostile)
        if len(enemies) <= (version.most_targets(level) or len(enemies)):
            choices |= {"The whole party": "party"} if caster.hostile else {"All the foes": "foes"}
    answers: dict[str, Answers] = {label: {"on": on} for label, on in choices.items()}
    raise TwoReadings(f"{question}, or choose here.", answers | {"Nobody": {"on_nobody": True}}, "turn")


def _targets(table: Table, caster: Fighter | None, known: KnownAs, on: str | None) -> list[Fighter]:
    """Nobody, for text that is only a label. With no text, a spell has its usual targets, if it has any."""

    def me() -> Fighter:
        if caster is None:
            raise Refusal("Who is casting? Name them with the character option.")
        return caster

    if on is not None:
        try:
            return [] if words.in_quotation_marks(on) else roster.find_several(table, on, me)
        except (roster.NamesNobody, roster.NearMiss) as slip:
            if isinstance(slip, roster.NamesNobody) and not _is_resolved(known):
                return []
            raise Refusal(f"{slip} If it is only a label, put all of it in quotation marks.") from None
    usual = known.version.usual_target if known.version else None
    if caster is None or usual is None:
        if known.version and _is_resolved(known):
            _ask_on_whom(table, caster, known.version, known.level)
        return []
    return [caster] if usual == "caster" else order.side(table, hostile=caster.hostile == (usual == "allies"))


def cast_at(table: Table, caster: Fighter | None, request: CastRequest, picked: list[Fighter] | None = None) -> Reply:
    """Targets are `picked` from a menu, or else read from the request."""
    if caster:
        roster.require_free_to_act(table, caster)
    of_caster = roster.hindrance_notes(table, caster) if caster else []
    known = spellbook.look_up(table, request, caster)
    if caster and order.in_melee(table, caster):
        of_caster.append(_melee_note(table, caster, known))
    targets = picked or _targets(table, caster, known, request.on)
    if known.version:
        if caster:
            _require_in_reach(known.version, known.level, caster, targets)
        _require_targets(table, known.version, targets)
    _require_level(request, known, caster, targets)
    # Any other spell may well be meant for the dead, as Animate dead is.
    is_for_the_living = known.spell.name in spells.BOOK and not (known.version and known.version.heals)
    if is_for_the_living and targets and all(who.dead for who in targets):
        raise Refusal(f"{known.spell.name} does nothing to the dead. {' '.join(map(roster.out_of_play, targets[:3]))}")
    seconds, lasts = length(request, known, table.dice)
    label = words.in_quotation_marks(request.on) or request.on
    casting = Casting(known.spell.name, known.version, known.level, seconds, known.class_known, label)
    done = combat_spells.cast(table, caster, casting, targets)
    require_saves(table, done, targets)
    notes = on_its_results(table, casting, done, targets, lasts)
    if request.level and known.version is None:
        notes.append("level does nothing for this spell, since I do not know what it does.")
    if caster:
        notes += of_caster + on_its_caster(table, caster, casting, done, targets)
    results = shown_results(casting, done)
    heals = bool(known.version and known.version.heals)
    resolution = Resolution(results, done.amounts, heals, (*notes, *known.notes), natural20=table.setup.natural20)
    on = roster.named_briefly(targets) or label
    summary = f"{caster.name if caster else 'The DM'} casts {casting.name}" + (f" on {on}" if on else "")
    about = {who.id: Share() for who in targets if isinstance(who, Character)} | resolution.shares(
        caster.id if isinstance(caster, Character) else None
    )
    payload = resolution if resolution.results or resolution.amounts else None
    return _answer(journal.log(table, ActionKind.CAST, summary, about, payload=payload), list(resolution.notes))


def _ask_if_whoever_is_up_has_it(table: Table, request: CastRequest) -> None:
    spell = spellbook.name_of(table, request)
    if who := next((who for who in turns.up(table, table.fight) if spell in repertoire(who)), None):
        raise TwoReadings(
            f"{who.name} is up, and has {spell}. Is it theirs, or nobody's, as a trap's is?",
            {f"{who.name} casts it": {"character": who.name}, "Nobody casts it": {"nobody_casts": True}},
        )


def _caster(table: Table, request: CastRequest) -> Fighter | None:
    """Someone who names nobody means their default character, unless only another of theirs has the spell."""
    if request.character is None and roster.acts_as_dm(table):
        if "nobody_casts" not in table.caller.answers:
            _ask_if_whoever_is_up_has_it(table, request)
        return None
    if request.character is not None:
        return roster.actor(table, request.character)
    spell = spellbook.name_of(table, request)
    theirs = [who for who in table.characters if who.in_play and permissions.plays(table, who)]
    of_its_class = [who for who in theirs if version_of(who, spell)[1] is not None]
    able = [who for who in theirs if spell in repertoire(who)] or of_its_class
    if not able or roster.default_character(table) in able:
        return roster.actor(table, None)
    if len(able) > 1:
        choices = " or ".join(who.name for who in able)
        casters = {who.name: {"character": who.name} for who in able[:_CASTERS_OFFERED]}
        raise TwoReadings(f"Who casts {spell}, {choices}? Choose, or name them with the character option.", casters)
    return able[0]


def _takes_a_target(power: Power) -> bool:
    return power.when == When.AIMED or power.does != Does.REMINDER


def _aim(table: Table, who: Foe, power: Power, targets: list[Fighter]) -> Reply:
    if len(targets) > 1:
        raise Refusal(f"{power.name} rolls to hit, so name one target.")
    aim = Aim(targets[0].id, weapon=power.name)
    aiming.require_possible(table, who, aim)
    return _answer(attack.log(table, attacks.attack(table, who, aim, attack.manner_of(table))))


def use_power(table: Table, who: Foe, power: Power, targets: list[Fighter]) -> Reply:
    aiming.require_a_use_left(who, power)
    if _takes_a_target(power) and not targets:
        raise Refusal(f"Whom does {who.name} use {power.name} on? Name them with the on option.")
    if power.when == When.AIMED:
        return _aim(table, who, power, targets)
    notes = roster.hindrance_notes(table, who)
    done = combat_spells.use_power(table, who, power, targets)
    require_saves(table, done, targets)
    notes += on_the_turn(table, who, done)
    if not done.results:
        notes.insert(0, "The DM says what it does.")
    # Its dice are among its figures, so players are told only what they came to.
    amounts = tuple(Amount(Dice(str(each.total)), ()) if who.hidden else each for each in done.amounts)
    resolution = Resolution(tuple(done.results), amounts, notes=tuple(notes), natural20=table.setup.natural20)
    on = f" on {roster.named_briefly(targets)}" if done.results else ""
    payload = resolution if done.results else None
    summary = f"{who.name} uses {power.name}{on}"
    return _answer(journal.log(table, ActionKind.CAST, summary, resolution.shares(), payload=payload), notes)


def _user(table: Table, request: CastRequest) -> Fighter | None:
    """A DM who names nobody means whoever is up, but only for a power that is not also the name of a spell."""
    if request.character is not None:
        return roster.actor(table, request.character)
    if not roster.acts_as_dm(table) or names.matching(request.spell, spellbook.known(table), names.Label.SPELL):
        return None
    return next(iter(turns.up(table, table.fight)), None)


def _power_meant(table: Table, who: Foe, typed: str) -> Power | None:
    """Finds the foe's power that the text names. A spell's whole name wins over part of a power's."""
    if power := names.find_whole_name(typed, who.actions):
        return power
    known = spellbook.names_in_use(table, who)
    spell = spells.whole_name(words.in_quotation_marks(typed) or typed, known)
    if spell in known:
        return None
    power = names.find_by_fragment(typed, who.actions)
    if power is None and spell is None and (close := names.near_misses(typed, who.actions)):
        raise Refusal(f"{who.name} has no power called {words.quoted(typed)}. Did you mean {close[0]}?")
    return power


def cast(table: Table, request: CastRequest) -> Reply:
    """Casts a spell, or uses the foe's power of that name."""
    who = _user(table, request)
    if not (isinstance(who, Foe) and who.actions and (power := _power_meant(table, who, request.spell))):
        return cast_at(table, _caster(table, request), request)
    if others := request.given("spell", "character", "on"):
        raise Refusal(f"{power.name} is a power, which has its own figures. Leave out {', '.join(others)}.")
    return use_power(table, who, power, roster.find_several(table, request.on, lambda: who) if request.on else [])


_ONLY_A_CLOCK = "This changes no roll."
_HOW_SPELLS_RETURN = "Spells come back when the DM types /dm time hours:8 rest:true"


def length(request: CastRequest, known: KnownAs, dice: Roller) -> tuple[int | None, list[str]]:
    """The seconds that it lasts, as `Casting` takes them, with the notes that say so. What is typed wins."""
    spell, version = known.spell, known.version
    seconds, of_its_dice = effects.roll_duration(spell, request.rounds, request.turns, request.duration, dice)
    if not seconds and version:
        listed = combat_spells.listed_seconds(spell, version, known.level, class_known=known.class_known)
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
