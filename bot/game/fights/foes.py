"""What /fight add does: it brings in foes, a prepared encounter or a character, or prepares foes for later."""

from dataclasses import replace

from bot import names
from bot.combat import initiative, order
from bot.errors import Refusal
from bot.game import bestiary, journal, permissions, roster
from bot.game.fights import arrivals, current_fight, encounters, foe_figures, fugitives, views
from bot.game.roster import by_name
from bot.game.table import Table
from bot.models.actions import ActionKind
from bot.models.characters import Character
from bot.models.encounters import PREPARED, Encounter, Prepared
from bot.models.fights import Fight, Secrets
from bot.models.foes import Foe, FoeRequest
from bot.models.questions import TwoReadings


def _announce(table: Table, fight: Fight, foes: list[Foe], notes: list[str]) -> Secrets:
    joined = names.listed(foe.name for foe in foes)
    journal.log(table, ActionKind.FIGHT, f"{joined} join{'s' if len(foes) == 1 else ''} the fight")
    return replace(views.secrets(table, fight), notes=notes)


def _bring_back(table: Table, character: Character) -> Secrets:
    fight = current_fight.require_fight(table)
    roster.require_able(table, character)
    if order.slot_of(table, fight, character):
        raise Refusal(f"{character.name} is already in the fight.")
    initiative.join(table, fight, [character])
    journal.log(table, ActionKind.FIGHT, f"{character.name} joins the fight", [character])
    return views.secrets(table, fight)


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
    fight = current_fight.require_fight(table)
    return _announce(table, fight, *fugitives.bring_back(table, fight, fled))


def _fled_or_fresh(table: Table, foe: Foe) -> TwoReadings:
    current_fight.require_fight(table)
    return TwoReadings(
        f"Nothing was added. Is this the {foe.name} that fled, with {foe.hp_left} of {foe.hp} hp, or a fresh one?",
        {"The one that fled": {"creature": foe.name + fugitives.LABEL}, "A fresh one": {"count": 1}},
    )


def add(table: Table, request: FoeRequest) -> Secrets | Prepared:
    permissions.require_dm(table, "add foes")
    character = names.find_exact(request.creature, by_name(table.characters))
    if character and request.count in (None, 1) and not request.given("creature", "count"):
        return _bring_back(table, character)
    known = bestiary.creatures(table)
    is_creature = names.find_whole_name(request.creature, known) is not None
    if character and not is_creature:
        raise Refusal(
            f"{character.name} is a character. For a foe, choose another name. "
            f"To bring them into the fight, type /fight add creature:{character.name}"
        )
    encounter = encounters.find(table, request.creature)
    if encounter and not is_creature and not request.describes_a_creature:
        return _reinforce(table, encounter, request)
    fled = fugitives.find(table, request.creature)
    if fled and not request.describes_a_creature and not names.matching(request.creature, known):
        return _return_of(table, fled, request)
    if fled and not request.given("creature"):
        raise _fled_or_fresh(table, fled[0])
    if request.encounter:
        encounters.require_new_on_purpose(table, request.encounter)
        return encounters.prepare(table, request.encounter, *foe_figures.group_for(table, request))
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
    group, notes = foe_figures.group_for(table, request)
    if encounter:
        how = f"/fight add creature:{encounter.name}{PREPARED}"
        notes.append(f"The encounter {encounter.name} is still waiting. To bring it in: {how}")
    if fled:
        how = f"/fight add creature:{fled[0].name}{fugitives.LABEL}"
        notes.append(f"This is not the {fled[0].name} that fled. To bring that one back: {how}")
    return _announce(table, fight, arrivals.enter(table, fight, group), notes)
