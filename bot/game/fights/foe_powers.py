"""A foe's powers that take the place of its attacks. They are cast as spells are, by /cast or from the panel."""

from bot import names
from bot.combat import attacks, spells, turns
from bot.errors import Refusal
from bot.game import journal, name_lists, roster
from bot.game.attacks import aiming, reports
from bot.game.effects import casting, spell_notes, spellbook
from bot.game.table import Table
from bot.models import spell_lists
from bot.models.actions import ActionKind, Done
from bot.models.attacks import Aim
from bot.models.effects import CastRequest
from bot.models.fights import Fighter
from bot.models.foes import Foe
from bot.models.resolutions import Amount, Resolution
from rules import Dice, Does, Power, When


def _takes_a_target(power: Power) -> bool:
    return power.when == When.AIMED or power.does != Does.REMINDER


def _aim(table: Table, who: Foe, power: Power, targets: list[Fighter]) -> Done:
    if len(targets) > 1:
        raise Refusal(f"{power.name} rolls to hit, so name one target.")
    aim = Aim(targets[0].id, weapon=power.name)
    aiming.require_possible(table, who, aim)
    return Done(reports.log(table, attacks.attack(table, who, aim, reports.manner_of(table))))


def use(table: Table, who: Foe, power: Power, targets: list[Fighter]) -> Done:
    aiming.require_a_use_left(who, power)
    if _takes_a_target(power) and not targets:
        raise Refusal(f"Whom does {who.name} use {power.name} on? Name them with the on option.")
    if power.when == When.AIMED:
        return _aim(table, who, power, targets)
    notes = roster.hindrance_notes(table, who)
    done = spells.use_power(table, who, power, targets)
    casting.require_saves(table, done, targets)
    notes += spell_notes.on_the_turn(table, who, done)
    if not done.results:
        notes.insert(0, "The DM says what it does.")
    # Its dice are among its figures, so players are told only what they came to.
    amounts = tuple(Amount(Dice(str(each.total)), ()) if who.hidden else each for each in done.amounts)
    resolution = Resolution(tuple(done.results), amounts, notes=tuple(notes), natural20=table.setup.natural20)
    on = f" on {name_lists.named_briefly(targets)}" if done.results else ""
    payload = resolution if done.results else None
    summary = f"{who.name} uses {power.name}{on}"
    return Done(journal.log(table, ActionKind.CAST, summary, resolution.shares(), payload=payload), notes)


def _user(table: Table, request: CastRequest) -> Fighter | None:
    """A DM who names nobody means whoever is up, but only for a power that is not also the name of a spell."""
    if request.character is not None:
        return roster.actor(table, request.character)
    if not roster.acts_as_dm(table) or names.matching(request.spell, spellbook.known(table), names.Label.SPELL):
        return None
    return next(iter(turns.up(table, table.fight)), None)


def cast(table: Table, request: CastRequest) -> Done:
    """/cast, of a spell or of a foe's power. A spell's whole name wins over part of a power's."""
    who = _user(table, request)
    if not isinstance(who, Foe) or not who.actions:
        return casting.cast(table, request)
    power = names.find_whole_name(request.spell, who.actions)
    known = spellbook.names_in_use(table, who)
    spell = spell_lists.whole_name(names.in_quotation_marks(request.spell) or request.spell, known)
    if power is None and spell not in known:
        power = names.find_by_fragment(request.spell, who.actions)
        if power is None and spell is None and (close := names.near_misses(request.spell, who.actions)):
            raise Refusal(f"{who.name} has no power called {names.quoted(request.spell)}. Did you mean {close[0]}?")
    if power is None:
        return casting.cast(table, request)
    if others := request.given("spell", "character", "on"):
        raise Refusal(f"{power.name} is a power, which has its own figures. Leave out {', '.join(others)}.")
    return use(table, who, power, name_lists.find(table, request.on, lambda: who) if request.on else [])
