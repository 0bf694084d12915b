"""The last card of a fight: what was learned, how everyone stands, and what is still running."""

from bot import names
from bot.combat import figures
from bot.game import roster
from bot.game.characters import experience
from bot.game.effects import listing
from bot.game.table import Table
from bot.models import limits
from bot.models.attacks import Share
from bot.models.characters import Character
from bot.models.effects import in_brief
from bot.models.fights import Fight, TurnSlot
from bot.models.foes import Foe
from bot.models.phrases import paragraphs, standing


def _learners(table: Table, fight: Fight, party: list[Character]) -> list[str]:
    """Those who came with something to learn, and were in the water or earned a swing. Most swings first."""
    house, lines = table.setup.house, []
    shares = table.campaign.evenings.fighters_in_fight([who.id for who in party], fight.id, fight.started_by)
    swings = {character.id: shares.get(character.id, Share()).swings for character in party}
    for character in sorted(party, key=lambda character: -swings[character.id]):
        who, earned = figures.combatant(table, character), swings[character.id]
        if house.keeps_tally(who) and house.penalty(max(0, who.swings - earned)) and (earned or who.in_water):
            lines.append(f"{character.name}: +{names.counted(earned, 'swing')}, {standing(house, who)}")
    return lines


def _foes(foes: list[Foe]) -> list[str]:
    groups = {
        "Slain": [foe.name for foe in foes if foe.dead],
        "Fled": [foe.name for foe in foes if foe.fled and not foe.active],
        "Left the fight": [foe.name for foe in foes if not (foe.active or foe.dead or foe.fled)],
        "Unhurt": [foe.name for foe in foes if foe.in_play and not foe.wounds],
    }
    lines = [f"{heading}: {names.listed(group, limits.FOES_IN_A_FIGHT)}." for heading, group in groups.items() if group]
    return lines + [f"{foe.name}: {foe.health}" for foe in foes if foe.in_play and foe.wounds]


def _gone(ally: Foe) -> str:
    return "fled" if ally.fled else "left the fight"


def _allies(allies: list[Foe]) -> list[str]:
    states = [f"{ally.name} ({ally.health if ally.active or ally.dead else _gone(ally)})" for ally in allies]
    return [f"Allies: {names.listed(states, limits.FOES_IN_A_FIGHT)}."] if allies else []


def notes(table: Table, fight: Fight) -> list[str]:
    """Plain lines, with an empty one between subjects."""
    creatures = sorted((*table.foes(fight), *roster.departed_foes(table, fight)), key=lambda foe: foe.id)
    fought = {slot.who for slot in table.ledger.held(TurnSlot, fight.id) if slot.active or slot.removed}
    # Those who died before this fight are no news.
    concerned = [who for who in table.characters if who.id in fought or not (who.in_play or who.dead)]
    wounded = [who for who in concerned if who.wounds or who.dead]
    subjects = [
        _learners(table, fight, [who for who in table.characters if who.id in fought]),
        _foes([foe for foe in creatures if foe.hostile]),
        [*(f"{who.name}: {who.health}" for who in wounded), *_allies([foe for foe in creatures if foe.ally])],
        experience.notes_for_fight(table, fight),
        in_brief(listing.running(table)),
    ]
    return paragraphs(subjects)
