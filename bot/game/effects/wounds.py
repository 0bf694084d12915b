"""/damage and /heal."""

from bot.combat import outcomes
from bot.errors import Refusal
from bot.game import journal, name_lists, permissions, roster
from bot.game.effects import death, saves
from bot.game.table import Table
from bot.models.actions import Action, ActionKind
from bot.models.fights import Fighter
from bot.models.resolutions import Amount, DamageRequest, HealRequest, Resolution


def needs_healing(table: Table, who: Fighter) -> bool:
    """Healing also stops Bleeding, which need not have cost a hit point yet."""
    return bool(who.wounds or who.dead or outcomes.bleeding_of(table, who))


def require_may_heal(table: Table, patients: list[Fighter]) -> None:
    if any(who.hostile for who in patients):
        permissions.require_dm(table, "heal a foe")


def damage(table: Table, request: DamageRequest) -> Action:
    victims = name_lists.find(table, request.on)
    for who in victims:
        if not who.hostile and not permissions.controls(table, who):
            raise Refusal(f"Only the DM, or their own player, can deal damage to {who.name}.")
        if who.dead:
            raise Refusal(roster.out_of_play(who))
    saves.require_figures(table, victims if request.save else [])
    amount = Amount.rolled(request.amount, table.dice)
    harm = outcomes.save_for_half(request.save, amount.total) if request.save else outcomes.Harm(amount.total)
    results = tuple(outcomes.resolve(table, harm, who) for who in victims)
    resolution = Resolution(results, (amount,), natural20=table.setup.natural20)
    summary = f"{amount.total} damage to {name_lists.named_briefly(victims)}"
    if len(results) == 1:
        summary = f"{results[0].name} takes {results[0].damage} damage"
    return journal.log(
        table, ActionKind.DAMAGE, summary, resolution.shares(), reason=request.reason, payload=resolution
    )


def heal_wounds(table: Table, request: HealRequest) -> Action:
    if request.amount is None:
        permissions.require_dm(table, "heal in full")
    if request.on is None and roster.acts_as_dm(table):
        raise Refusal("Who is healed? Name them with the on option, or give party.")
    patients = name_lists.find(table, request.on or "me")
    death.require_no_dead_character(patients)
    require_may_heal(table, patients)
    if not any(needs_healing(table, who) for who in patients):
        raise Refusal(f"There is nothing to heal on {name_lists.named_briefly(patients)}.")
    amount = request.amount and Amount.rolled(request.amount, table.dice)
    results = tuple(
        outcomes.resolve(table, outcomes.Healing(amount.total if amount else None), who) for who in patients
    )
    resolution = Resolution(results, (amount,) if amount else (), heals=True)
    summary = (
        f"{results[0].name} {results[0].remark}"
        if len(results) == 1
        else f"Healing for {name_lists.named_briefly(patients)}"
    )
    return journal.log(table, ActionKind.HEAL, summary, resolution.shares(), reason=request.reason, payload=resolution)
