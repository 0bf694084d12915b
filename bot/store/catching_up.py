"""Gives a campaign from before version 4 the state that the game then read from its history.

An upgrade function sees one value at a time, so it cannot do this. It is run once, by the migration or by the import.
"""

import json
import sqlite3
from collections import defaultdict

from bot.models.actions import Action, Entry
from bot.models.fights import Deeds, Fight, TurnSlot, share_of_turn
from bot.models.records import Operation
from bot.store.campaign import Campaign
from bot.store.sql import AMONG

VERSION = 4
FORMAT = 3
"""The first version of the codec, and the first format of the database, that need none of this."""

_MARK_FOLLOW_ON = """UPDATE entries SET follow_on = 1 WHERE campaign_id = :campaign AND (field IN ('round', 'current')
                     OR field IN ('clock', 'initiative', 'weapon')
                        AND action IN (SELECT action FROM entries WHERE campaign_id = :campaign AND field = 'round'))"""
_REMOVALS = """SELECT action, record_id, voided_by FROM entries
               WHERE campaign_id = :campaign AND field = 'active' AND value = 'false'
               AND record_id IN (SELECT id FROM records WHERE campaign_id = :campaign AND kind = 'seat')"""
_ADD_UP_TURNS = f"""UPDATE entries SET operation = {Operation.ADD:d}
                    WHERE campaign_id = ? AND action >= ? AND field IN ('acted', 'acted_in', 'deeds')
                    AND record_id {AMONG}"""
_PAGE = 25


def _deeds_in(action: Action, fight: Fight) -> dict[tuple[int | None, int], Deeds]:
    """By fighter and round. A turn that was ticked out of order has an entry that says so already."""
    done: dict[tuple[int | None, int], Deeds] = defaultdict(Deeds)
    for roll in action.attacks:
        if roll.fight_id != fight.id or roll.round is None:
            continue
        count, own = roll.attack_count, (roll.attacker_id, roll.round)
        attacks = count.last - count.first + 1 if count else 0
        spent = share_of_turn(attacks, count.due) if count and not action.private else 0
        done[own] = done[own].plus(Deeds(spent, 1, attacks, melee=int(roll.melee)))
        done[roll.aim.target_id, roll.round] = done[roll.aim.target_id, roll.round].plus(Deeds(melee=int(roll.melee)))
    return done


def _count_recent_attacks(campaign: Campaign, fight: Fight, slots: dict[int | None, int]) -> None:
    """Only this round and the last bear on what anyone can do now."""
    before = campaign.history.last_number() + 1
    while before > fight.started_by and (page := campaign.history.page(before, _PAGE, newer=False)):
        for action in page:
            done = _deeds_in(action, fight)
            if not action.void and any(number < fight.round - 1 for _, number in done):
                return
            entries = [
                Entry(action.number, slots[who], TurnSlot, "deeds", Operation.ADD, {number: deeds})
                for (who, number), deeds in done.items()
                if who in slots
            ]
            campaign.ledger.entries.insert_first(action.number, entries, action.voided_by)
        before = page[-1].number


def catch_up(db: sqlite3.Connection, campaign_id: int) -> None:
    campaign, changed = Campaign(db, campaign_id), set()
    ledger = campaign.ledger
    db.execute(_MARK_FOLLOW_ON, {"campaign": campaign_id})
    for action, slot_id, voided_by in db.execute(_REMOVALS, {"campaign": campaign_id}).fetchall():
        ledger.entries.insert_first(
            action, [Entry(action, slot_id, TurnSlot, "removed", Operation.SET, True)], voided_by
        )
        changed.add(slot_id)
    for fight in ledger.all(Fight):
        ledger.recall_everyone(fight.id)
        slots = ledger.held(TurnSlot, fight.id)
        db.execute(_ADD_UP_TURNS, (campaign_id, fight.started_by, json.dumps([slot.id for slot in slots])))
        _count_recent_attacks(campaign, fight, {slot.who: slot.id for slot in slots})
        changed.update(slot.id for slot in slots)
    ledger.replay(changed)
