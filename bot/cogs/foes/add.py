"""Foes that fled, and come back with their wounds to the same fight or a later one."""

from dataclasses import replace

from bot import limits, names, words
from bot.cogs.foes import cards, encounters, figures
from bot.cogs.foes.cards import Secrets
from bot.cogs.foes.encounters import Prepared
from bot.cogs.foes.powers import FoeRequest
from bot.combat import effects, initiative, order
from bot.combat.records.characters import Character
from bot.combat.records.fights import Fight
from bot.combat.records.foes import Foe
from bot.errors import Refusal, TwoReadings
from bot.names import spelled_out
from bot.store.actions import ActionKind
from bot.table import bestiary, journal, permissions, roster
from bot.table.bestiary import PREPARED, Encounter
from bot.table.roster import by_name
from bot.table.table import Table

LABEL = " (fled)"
"""Tells the troll that fled from a fresh troll."""


def at_large(table: Table) -> dict[str, Foe]:
    """Of two with one name, it is the one that was met last."""
    return by_name(table.ledger.newest_fled(limits.FLED))


def find(table: Table, typed: str) -> list[Foe]:
    """Those that are meant, if the text is nothing but their whole names. A fragment or a kind means fresh foes."""
    fled = at_large(table)
    if not fled or len(typed) > limits.NAMES_LENGTH:
        return []
    text = words.fold(typed).removesuffix(LABEL)
    parts = [text] if names.find_whole_name(text, fled) else spelled_out(typed)
    found = [names.find_whole_name(words.fold(part).removesuffix(LABEL), fled) for part in parts]
    return list({foe.id: foe for foe in found if foe}.values()) if all(found) else []


def _back_in(table: Table, fight: Fight, foe: Foe) -> Foe:
    """In the fight that it left it is the same fighter, who has had the same turns. In another, its uses are new."""
    foe.fled = False
    if foe.fight_id == fight.id:
        effects.end_grabs(table, foe)
        foe.active = True
        return foe
    keeps_its_name = foe.name != foe.kind and words.fold(foe.name) not in encounters.names_taken(table, fight)
    name = foe.name if keeps_its_name else encounters.names_for(table, fight, foe.kind, 1)[0]
    return table.ledger.add(foe.copy(fight_id=fight.id, name=name, creature=foe.true_kind, used={}, last_aim=None))


def bring_back(table: Table, fight: Fight, fled: list[Foe]) -> tuple[list[Foe], list[str]]:
    """The foes as they now are, and a sentence about each. Those of one kind and side share a turn."""
    encounters.require_room_in_fight(table, fight, len(fled))
    foes, notes = [_back_in(table, fight, foe) for foe in fled], []
    for before, foe in zip(fled, foes, strict=True):
        renamed = f", as {foe.name}" if foe.name != before.name else ""
        health = f"keeps its wounds: {foe.hp_left} of {foe.hp} hp" if foe.wounds else "is unhurt"
        notes.append(f"{before.name}, which fled, is back{renamed}. It {health}.")
    for alike in dict.fromkeys((foe.kind, foe.ally) for foe in foes):
        initiative.join(table, fight, [foe for foe in foes if (foe.kind, foe.ally) == alike])
    return foes, notes


def _announce(table: Table, fight: Fight, foes: list[Foe], notes: list[str]) -> Secrets:
    joined = words.listed(foe.name for foe in foes)
    journal.log(table, ActionKind.FIGHT, f"{joined} join{'s' if len(foes) == 1 else ''} the fight")
    return replace(cards.secrets(table, fight), notes=notes)


def _bring_back(table: Table, character: Character) -> Secrets:
    fight = roster.require_fight(table)
    roster.require_able(table, character)
    if order.slot_of(table, fight, character):
        raise Refusal(f"{character.name} is already in the fight.")
    initiative.join(table, fight, [character])
    journal.log(table, ActionKind.FIGHT, f"{character.name} joins the fight", [character])
    return cards.secrets(table, fight)


def _reinforce(table: Table, encounter: Encounter, request: FoeRequest) -> Secrets:
    if options := request.given("creature"):
        raise Refusal(
            f"{encounter.name} is a prepared encounter, which comes in as it is. Leave out {', '.join(options)}."
        )
    if (fight := table.fight) is None:
        raise Refusal(f"There is no fight in this channel. Begin this one with /fight start name:{encounter.name}")
    foes = encounters.use_up(table, fight, encounter)
    return _announce(table, fight, foes, [f"The foes prepared as {encounter.name} have joined the fight."])


def _return_of(table: Table, fled: list[Foe], request: FoeRequest) -> Secrets:
    if options := request.given("creature"):
        raise Refusal(
            f"A foe that fled comes back as it left. Leave out {', '.join(options)}, "
            f"or for a fresh one, give creature:{fled[0].true_kind}"
        )
    fight = roster.require_fight(table)
    return _announce(table, fight, *bring_back(table, fight, fled))


def _fled_or_fresh(table: Table, foe: Foe) -> TwoReadings:
    roster.require_fight(table)
    return TwoReadings(
        f"Nothing was added. Is this the {foe.name} that fled, with {foe.hp_left} of {foe.hp} hp, or a fresh one?",
        {"The one that fled": {"creature": foe.name + LABEL}, "A fresh one": {"count": 1}},
    )


def add(table: Table, request: FoeRequest) -> Secrets | Prepared:
    permissions.require_dm(table, "add foes")
    character = names.find_exact(request.creature, by_name(table.characters))
    if character and request.count in (None, 1) and not request.given("creature", "count"):
        return _bring_back(table, character)
    known = bestiary.known_creatures(table)
    is_creature = names.find_whole_name(request.creature, known) is not None
    if character and not is_creature:
        raise Refusal(
            f"{character.name} is a character. For a foe, choose another name. "
            f"To bring them into the fight, type /fight add creature:{character.name}"
        )
    encounter = encounters.find(table, request.creature)
    if encounter and not is_creature and not request.describes_a_creature:
        return _reinforce(table, encounter, request)
    fled = find(table, request.creature)
    if fled and not request.describes_a_creature and not names.matching(request.creature, known):
        return _return_of(table, fled, request)
    if fled and not request.given("creature"):
        raise _fled_or_fresh(table, fled[0])
    if request.encounter:
        encounters.require_new_on_purpose(table, request.encounter)
        return encounters.prepare(table, request.encounter, *figures.group_for(table, request))
    if (fight := table.fight) is None:
        raise Refusal(
            "There is no fight in this channel. Begin one with /fight start, "
            "or give encounter a name to prepare these foes in private."
        )
    if encounter and not request.given("creature"):
        raise TwoReadings(
            f"Nothing was added. {encounter.name} is both a prepared encounter and a creature. Which do you mean?",
            {"The encounter": {"creature": encounter.name + PREPARED}, "One creature": {"count": 1}},
        )
    group, notes = figures.group_for(table, request)
    if encounter:
        how = f"/fight add creature:{encounter.name}{PREPARED}"
        notes.append(f"The encounter {encounter.name} is still waiting. To bring it in: {how}")
    if fled:
        how = f"/fight add creature:{fled[0].name}{LABEL}"
        notes.append(f"This is not the {fled[0].name} that fled. To bring that one back: {how}")
    return _announce(table, fight, encounters.enter(table, fight, group), notes)
