"""A fight as the players see it, and as the DM does."""

from collections.abc import Collection, Iterable

from bot.combat import figures, order, turns
from bot.game import permissions
from bot.game.effects import listing
from bot.game.fights import current_fight, decisions
from bot.game.table import Table
from bot.models.characters import Character
from bot.models.effects import BorneEffect
from bot.models.fights import Fight, Fighter, PostedTracker, Secrets, Tracker
from bot.models.records import InFight
from bot.models.settings import Setup
from bot.render.fights import tracker_card


def tracker(table: Table, fight: Fight) -> Tracker:
    foes = table.foes(fight)
    fallen: list[Fighter] = [foe for foe in foes if foe.dead]
    fallen += [who for who in table.characters if who.dead and order.slot_of(table, fight, who)]
    revealed = {foe.id: ac.value for foe in foes if foe.revealed and (ac := figures.armour_class(table, foe))}
    places, up = order.participants(table, fight), {who.id for who in turns.up(table, fight)}
    acted = {place.who.id for place in places if order.has_acted(table, fight, place.slot)}
    effects, decision = listing.running(table), decisions.of(table, fight)
    return Tracker(fight, places, fallen, table.setup.clock, effects, revealed, up, acted, decision)


def posted_tracker(table: Table, fight_id: int) -> PostedTracker | None:
    fight = table.get(Fight, fight_id)
    if fight is None:
        return None
    return PostedTracker(fight.copy(), tracker_card.tracker(tracker(table, fight)), table.campaign.tracker(fight_id))


def trackers_showing(table: Table, record_ids: Collection[int], were_running: Iterable[int]) -> set[int]:
    """The fights, running now or just ended, whose trackers show any of these records."""
    fights, showing = {*were_running, *(fight.id for fight in table.fights)}, set()
    for record in map(table.ledger.get, record_ids):
        if isinstance(record, Fight):
            showing.add(record.id)
        elif isinstance(record, InFight):
            showing.add(record.fight_id)
        elif isinstance(record, Character):
            showing.update(fight.id for fight in table.fights if order.slot_of(table, fight, record))
        elif isinstance(record, Setup | BorneEffect):
            # Every tracker has the campaign's clock and all that is running on it.
            return fights
    return showing & fights


def secrets(table: Table, fight: Fight) -> Secrets:
    permissions.require_dm(table, "see the foes' numbers")
    party = [place.who for place in order.participants(table, fight) if isinstance(place.who, Character)]
    return Secrets(fight, table.foes(fight), [(member, figures.armour_class(table, member)) for member in party])


def tracker_here(table: Table) -> Tracker:
    return tracker(table, current_fight.require_fight(table))


def tracker_of(table: Table, fight_id: int) -> Tracker:
    return tracker(table, current_fight.running_fight(table, fight_id))


def secrets_of(table: Table, fight_id: int) -> Secrets:
    return secrets(table, current_fight.running_fight(table, fight_id))
