"""The DM's corrections to a tally and to hit points."""

from bot import names
from bot.combat import outcomes
from bot.errors import Refusal
from bot.game import journal, permissions, roster
from bot.game.characters import status
from bot.game.corrections.correction_notes import health_note
from bot.game.effects import death, wounds
from bot.game.table import Table
from bot.models import limits
from bot.models.actions import ActionKind, Done
from bot.models.characters import Character
from bot.models.corrections import HitPointRequest, SwingsRequest, Tallied
from bot.models.phrases import changed
from bot.models.records import Operation


def swings(table: Table, request: SwingsRequest) -> Tallied:
    permissions.require_dm(table, "correct a tally")
    character = roster.find_character(table, request.character)
    before = character.swings
    if (request.set is None) == (request.add is None):
        raise Refusal(f"{character.name} has {names.counted(before, 'swing')}. Give either set or add.")
    if request.add == 0:
        raise Refusal("Adding 0 does nothing. Use add:2 to grant swings, or add:-2 to take them away.")
    if request.set is not None:
        table.ledger.change(character, "swings", Operation.SET, request.set)
    else:
        character.swings += request.add or 0
    if not 0 <= character.swings <= limits.SWINGS:
        raise Refusal(f"That would leave {character.swings} swings, and a tally stays from 0 to {limits.SWINGS}.")
    summary = changed(f"{character.name}'s swings", before, character.swings)
    action = journal.log(table, ActionKind.SWINGS, summary, [character], reason=request.reason)
    return Tallied(action, before, status.progress_of(table, character))


def hit_points(table: Table, request: HitPointRequest) -> Done:
    permissions.require_dm(table, "heal or hurt")
    who = roster.require_among(table, request.name, roster.fighters(table, table.fight), "character or foe here")
    if request.change == 0:
        raise Refusal("A change of 0 does nothing. Use change:5 to heal, or change:-5 to hurt.")
    death.require_no_dead_character([who])
    if request.change > 0 and not wounds.needs_healing(table, who):
        raise Refusal(f"{who.name} is unhurt, so there is nothing to heal.")
    hurt = max(0, -request.change)
    if hurt and who.dead:
        raise Refusal(roster.out_of_play(who))
    # A correction is no blow, so it stuns nobody.
    outcome = outcomes.Harm(hurt, can_stun=False) if hurt else outcomes.Healing(request.change)
    result = outcomes.resolve(table, outcome, who)
    summary = f"{who.name} " + ", and ".join(filter(None, [f"takes {hurt} damage" if hurt else "", result.remark]))
    share = {who.id: result.harm} if isinstance(who, Character) else {}
    note = health_note(table, who.id)
    if who.hp is None:
        note += " The sheet has no hit points. /character edit can add them."
    return Done(journal.log(table, ActionKind.HP, summary, share, reason=request.reason), [note])
