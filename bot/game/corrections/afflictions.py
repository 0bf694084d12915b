"""What an attack put on its victims besides damage, and how a fix changes that."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from bot.combat import effects, outcomes, powers
from bot.combat.scene import Scene
from bot.game.table import Table
from bot.models.actions import Action, Entry
from bot.models.effects import BorneEffect
from bot.models.events import What
from bot.models.group_attacks import Attacks


class Affliction(NamedTuple):
    """An effect that a hit began or ended, or a death."""

    bearer: int
    what: What
    name: str
    holder: int = 0
    """Each holder has a grab of its own."""

    def is_effect(self, effect: BorneEffect) -> bool:
        return effect.bearer == self.bearer and self.name in effect.names and self.holder in (0, effect.source)

    def wrote(self, table: Table, entry: Entry) -> bool:
        if self.what == What.KILLED:
            return entry.record_id == self.bearer and entry.field in ("dead", "killed", "died_of_wounds")
        effect = table.get(BorneEffect, entry.record_id)
        if effect is None or entry.field != "active" or not self.is_effect(effect):
            return False
        return self.what != What.WOKE or not entry.value


def _of(attacks: Attacks) -> set[Affliction]:
    found = set()
    for roll in attacks.rolls:
        victim = roll.aim.target_id or 0
        if roll.dealt:
            found.add(Affliction(victim, What.WOKE, outcomes.ASLEEP))
        if roll.stunned:
            found.add(Affliction(victim, What.STUNNED, outcomes.STUN))
        for event in (event for strike in roll.strikes for event in strike.events):
            if event.what in (What.AFFLICTED, What.DOOMED, What.KILLED) and not event.amount:
                found.add(Affliction(victim, event.what, event.name, roll.attacker_id * (event.name == powers.GRABBED)))
    return found


def _entries(table: Table, action: Action, afflictions: Collection[Affliction], *, withdrawn: bool) -> list[Entry]:
    """Returns the entries that the attack and its fixes have for these afflictions."""
    stored, found = table.ledger.entries, []
    for each in (action, *table.history.fixes_of(action.number)):
        found += stored.withdrawn(each.number) if withdrawn else stored.of_action(each.number, standing=False)
    return [entry for entry in found if not entry.follow_on and any(each.wrote(table, entry) for each in afflictions)]


def restate(table: Table, action: Action, new: Attacks) -> list[Entry]:
    """Withdraws the entries for what `new` does not bring, and restores those for what it brings again."""
    before, after = _of(action.attack), _of(new)
    going = _entries(table, action, before - after, withdrawn=False)
    returning = _entries(table, action, after - before, withdrawn=True)
    table.ledger.entries.mark_void(going, action.number)
    table.ledger.entries.mark_void(returning, action.voided_by or 0)
    return [*going, *returning]


def never_had(table: Table, action: Action, new: Attacks) -> list[Affliction]:
    """Returns what `new` brings that the attack has no entries for."""
    return [
        each for each in sorted(_of(new) - _of(action.attack)) if not _entries(table, action, [each], withdrawn=True)
    ]


def borne_by_victims(table: Table, attacks: Attacks) -> list[BorneEffect]:
    victims = filter(None, (table.fighter(who) for who in dict.fromkeys(r.aim.target_id for r in attacks.rolls)))
    return [effect for who in victims for effect in effects.borne_by(table, who)]


def lifted(table: Table, borne: Iterable[BorneEffect]) -> list[str]:
    """Says which of these effects have gone."""
    gone = (effect for effect in borne if not effects.with_renewals(table, effect))
    return [f"{effect.name} is lifted from {who.name}." for effect in gone if (who := table.fighter(effect.bearer))]


def _put_on(table: Table, scene: Scene, affliction: Affliction) -> str | None:
    who, name, fight = table.fighter(affliction.bearer), affliction.name, table.fight
    begun = [each for each in scene.happened.effects_begun if affliction.is_effect(each)]
    # What follows from damage has been seen to.
    if who is None or affliction.what == What.WOKE or outcomes.WOUNDS in (name, *(each.cause for each in begun)):
        return None
    if affliction.what == What.KILLED:
        outcomes.kill(table, who)
        return f"{who.name} dies."
    effect = begun[-1].copy(begun_by=table.action_number, active=True)
    if affliction.what == What.STUNNED:
        if fight is None or scene.fight is None or (fight.id, fight.round) != (scene.fight.id, scene.fight.round):
            return f"That round has passed, so {who.name} loses no turn for the stun."
        outcomes.stun(table, who, table.fighter(effect.source))
    elif effects.is_over(table, effect) and not effect.fatal:
        return f"{name} would be over by now, so {who.name} is spared it."
    else:
        outcomes.apply(table, [outcomes.PutOn(effect)], who)
    return f"{who.name} is under {name}." if effect.fatal else f"{who.name} is {name}."


def put_on(table: Table, scene: Scene, afflictions: Iterable[Affliction]) -> list[str]:
    """Puts on what the fixed card began in `scene`. Each keeps its end, so one that is over by now is left off."""
    return [note for each in afflictions if (note := _put_on(table, scene, each))]
