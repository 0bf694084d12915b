"""The private panel behind My turn: another target, weapon or spell, without typing."""

from collections.abc import Sequence
from dataclasses import replace

import rules
from bot.combat import figures, order, repertoire, taps, targeting, turns
from bot.combat.repertoire import Means
from bot.errors import Refusal
from bot.game import journal, permissions, roster
from bot.game.attacks import aiming, reports
from bot.game.effects import casting
from bot.game.fights import current_fight, foe_powers, turn_buttons
from bot.game.table import Table
from bot.models.actions import Action, Done
from bot.models.attacks import Aim, AttackRequest
from bot.models.effects import CastRequest
from bot.models.fights import Fight, Fighter
from bot.models.foes import Foe
from bot.models.panels import FOES, MORE, MOST_PICKED, PARTY, Panel, PanelState, key_of
from bot.models.phrases import reminder_words
from bot.names import counted
from rules import Power, SpellVersion

_EVERY_ATTACK = "Every attack"


def _pick(choices: list[Fighter], *preferred: int | None) -> Fighter | None:
    by_id = {choice.id: choice for choice in choices}
    return next((by_id[wanted] for wanted in preferred if wanted in by_id), next(iter(choices), None))


def _weapons(table: Table, who: Fighter) -> dict[int, str]:
    """The one in hand comes first. A foe uses its whole routine, or what it has readied."""
    if isinstance(who, Foe):
        called = [who.wielded or _EVERY_ATTACK]
    else:
        at_hand = {key: who.weapon(key) for key in (who.usual_weapon, *who.own_weapons, rules.FISTS)}
        called = [key for key, weapon in at_hand.items() if weapon and figures.may_use(table, who, weapon)]
    return {key_of("weapon", name): name for name in called}


def _castable(who: Fighter) -> dict[int, tuple[str, Means]]:
    return {key_of("spell", name): (name, means) for name, means in repertoire.of(who).items()}


def _usual_subject(table: Table, fight: Fight, who: Fighter, means: Means) -> int:
    """0 for a spell that may be meant for either side, or a harmful one with no enemy to fall on."""
    if means is None:
        return 0
    if isinstance(means, SpellVersion) and means.heals:
        return max([who, *order.side(table, hostile=who.hostile)], key=lambda friend: friend.wounds).id
    if isinstance(means, SpellVersion) and means.usual_target in ("allies", "enemies"):
        return FOES if who.hostile == (means.usual_target == "allies") else PARTY
    if not repertoire.is_harmful(means):
        return who.id
    foe = targeting.usual_target(table, fight, who)
    return foe.id if foe else 0


def _within_reach(table: Table, who: Fighter, means: Means, everyone: list[Fighter]) -> tuple[list[Fighter], list[int]]:
    """Those whom a spell can be cast on, and the sides that it can be cast on whole."""
    if isinstance(means, SpellVersion):
        allowed = [each for each in everyone if casting.may_fall_on(table, means, each)]
        everyone = [who] if means.reach == "caster" else allowed
    reach, ids = repertoire.reach(who, means), {each.id for each in everyone}
    sides = {side: {each.id for each in order.side(table, hostile=side == FOES)} for side in (PARTY, FOES)}
    whole = [side for side, members in sides.items() if members <= ids and (reach is None or len(members) <= reach > 1)]
    return everyone, whole


def _for_the_dm(who: Fighter) -> list[str]:
    """Only the DM plays a foe, so its panel can say what players may not know."""
    if not isinstance(who, Foe):
        return []
    notes = [f"Casts as a level {each.level} {each.name}." for each in who.classes]
    limited = {name: left for name, power in who.actions.items() if (left := who.uses_left(power)) is not None}
    notes += [f"{name}: {counted(left, 'use')} left." for name, left in limited.items()]
    return notes + list(dict.fromkeys(filter(None, map(reminder_words, who.powers))))


def _aim(table: Table, who: Fighter, target: Fighter, state: PanelState) -> Aim:
    if (weapon := _weapons(table, who).get(state.means)) is None:
        raise Refusal(f"{who.name} no longer has that weapon to hand. Press My turn again.")
    aim = targeting.aim_by_habit(who, target, None if weapon == _EVERY_ATTACK else weapon)
    depth = state.depth if state.depth and targeting.shoots_into_water(table, who, aim) else aim.depth
    return replace(aim, bonus=state.bonus, depth=depth)


def _has_a_turn(table: Table, fight: Fight, who: Fighter) -> bool:
    slot = order.slot_of(table, fight, who)
    return not turns.is_spent(table, fight, who) and not (slot and order.has_acted(table, fight, slot))


def open_panel(table: Table, state: PanelState) -> Panel:
    fight = current_fight.running_fight(table, state.fight_id)
    everyone = [who for who in table.everyone(fight) if who.in_play]
    actors = [who for who in everyone if permissions.controls(table, who)]
    default, up = roster.default_character(table), [who.id for who in turns.up(table, fight)]
    if (actor := _pick(actors, state.actor, *up, default.id if default else None)) is None:
        raise Refusal("You have no character to fight with. Add one with /character add, or bring yours back.")
    weapons, castable = _weapons(table, actor), _castable(actor)
    spells = {key: name for key, (name, _) in castable.items()}
    means = state.means if state.means in weapons | spells else next(iter(weapons))
    round_number = fight.round if _has_a_turn(table, fight, actor) else 0
    state, asks_depth, times = state._replace(actor=actor.id, means=means, round=round_number), False, 1
    if means in spells:
        spell = castable[means][1]
        (targets, sides), reach = _within_reach(table, actor, spell, everyone), repertoire.reach(actor, spell)
        offered = {*sides, *(who.id for who in targets)}
        if not (kept := [each for each in state.targets if each in offered][:reach][:MOST_PICKED]):
            usual_id = _usual_subject(table, fight, actor, spell)
            state = state.aimed_at(())._replace(target=usual_id if usual_id in offered else 0)
        elif state.target_picked:
            state = state.aimed_at(kept)
    else:
        sides, reach = [], 1
        targets, usual = targeting.opponents(table, fight, actor), targeting.usual_target(table, fight, actor)
        target = _pick(targets, state.target, usual.id if usual else None)
        state = state._replace(target=target.id if target else 0, others=(), target_picked=min(state.target_picked, 1))
        if target:
            aim = _aim(table, actor, target, state)
            state, asks_depth = state._replace(depth=aim.depth), targeting.shoots_into_water(table, actor, aim)
            times = max(1, turns.attacks_left(table, fight, actor, actor.weapon(aim.weapon)))
    ends_turn = fight if actor.id in up else None
    token, notes = table.caller.interaction_id, _for_the_dm(actor)
    needs_no_target = means in castable and castable[means][1] is None
    return Panel(
        state,
        token,
        actors,
        actor,
        targets,
        sides,
        reach,
        weapons,
        spells,
        needs_no_target,
        asks_depth,
        times,
        ends_turn,
        notes,
    )


def pick_spell(table: Table, state: PanelState, means: int) -> Panel:
    """A target that was picked stays, unless the spell is meant for the other side."""
    who, target = table.fighter(state.actor), table.fighter(state.target)
    _, spell = _castable(who).get(means, ("", None)) if who else ("", None)
    at_foes = target.hostile if target else state.target == FOES
    stays = who and state.target_picked and (spell is None or repertoire.is_harmful(spell) == (at_foes != who.hostile))
    picked = PanelState(state.fight_id, state.actor, means=means)
    return open_panel(table, picked.aimed_at(state.targets) if stays else picked)


def pick_targets(table: Table, state: PanelState, chosen: Sequence[int]) -> Panel:
    """A whole side takes the place of those who were picked before it, and they take the place of a side."""
    targets = [each for each in chosen if each < MORE]
    if PARTY in targets or FOES in targets:
        new = [each for each in targets if each not in state.targets] or targets
        targets = [each for each in new if each in (PARTY, FOES)][:1] or new
    page = next((each - MORE for each in chosen if each >= MORE), None)
    return replace(open_panel(table, state.aimed_at(targets or state.targets)), page=page)


def _claim(table: Table, state: PanelState, token: int) -> tuple[Fight, Fighter]:
    fight = current_fight.fight_of_button(table, state.fight_id)
    if (who := table.fighter(state.actor)) is None:
        raise Refusal("This panel is out of date. Press My turn again.")
    roster.require_able(table, who)
    journal.once(table, f"panel:{token}", "That is already rolled, as #{number}. Press My turn for a new panel.")
    if state.round and (state.round != fight.round or not _has_a_turn(table, fight, who)):
        raise turn_buttons.turn_has_ended(table, fight, " Press My turn for a new panel.")
    return fight, who


def _target(table: Table, state: PanelState) -> Fighter:
    if (target := table.fighter(state.target)) is None:
        raise Refusal("This panel is out of date. Press My turn again.")
    return target


def _subjects(table: Table, state: PanelState) -> list[Fighter]:
    if state.target in (PARTY, FOES):
        return order.side(table, hostile=state.target == FOES)
    return [_target(table, state._replace(target=each)) for each in state.targets]


def attack(table: Table, state: PanelState, token: int) -> Action:
    fight, who = _claim(table, state, token)
    aim = _aim(table, who, _target(table, state), state)
    if targeting.needs_depth(table, who, aim):
        raise Refusal("How much water does the shot cross? Pick the depth first.")
    aiming.require_possible(table, who, aim)
    aim = aiming.with_depth(table, who, aim, AttackRequest(), any_target=True)
    return reports.log(table, taps.attack_and_end(table, fight, who, aim, reports.manner_of(table)))


def cast(table: Table, state: PanelState, token: int) -> Done:
    fight, who = _claim(table, state, token)
    spell, means = _castable(who).get(state.means, (None, None))
    targets = _subjects(table, state)
    if spell is None or (not targets and (means or state.target)) or len(state.targets) < state.target_picked:
        raise Refusal("This panel is out of date. Press My turn again.")
    if isinstance(who, Foe) and isinstance(means, Power):
        done = foe_powers.use(table, who, means, targets)
    else:
        done = casting.cast_at(table, who, CastRequest(spell=f'"{spell}"'), targets)
    turns.end(table, fight, who)
    return done
