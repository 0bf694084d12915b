"""The private panel behind My turn."""

from bot.models.fights import Fighter
from bot.models.panels import FOES, MORE, MOST_BONUS, MOST_PICKED, PARTY, Panel, PanelState
from bot.models.spell_lists import castings_left
from bot.render.controls import (
    BONUS_DOWN_BUTTON,
    BONUS_UP_BUTTON,
    PANEL_ATTACK_BUTTON,
    PANEL_CAST_BUTTON,
    PICK_ACTOR_BUTTON,
    PICK_DEPTH_BUTTON,
    PICK_SPELL_BUTTON,
    PICK_TARGET_BUTTON,
    PICK_WEAPON_BUTTON,
    custom_id,
)
from bot.render.fights.tracker_card import next_button
from bot.render.reply import MENU_OPTIONS, Button, Menu, Reply
from bot.render.text import escape

_MENU_ROWS = 4
_SIDES = {PARTY: "the whole party", FOES: "all the foes"}
_DEPTHS = range(10, 130, 10)


def _menu(route: str, state: PanelState, options: dict[int, str], chosen: int, prompt: str = "") -> Menu:
    """A long list shows the page with the choice on it. Its last option picks the first of the next page."""
    values = list(options)
    size = MENU_OPTIONS if len(values) <= MENU_OPTIONS else MENU_OPTIONS - 1
    first = values.index(chosen) // size * size if chosen in options else 0
    shown = {value: options[value] for value in values[first : first + size]}
    if len(values) > size:
        following = values[first + size] if first + size < len(values) else values[0]
        shown[following] = f"More: {options[following].partition(' ')[2]}…"
    return Menu(custom_id(route, *state.numbers()), shown, [chosen], prompt)


def _menu_of_several(view: Panel, options: dict[int, str]) -> Menu:
    """Those who are picked stay on every page, since it is the menu that remembers them."""
    chosen, values, most = view.state.targets, list(options), min(view.reach or MOST_PICKED, MOST_PICKED)
    if len(values) > MENU_OPTIONS:
        first = view.page if view.page is not None else max(map(values.index, chosen), default=0)
        first = first if view.page is not None or first >= MENU_OPTIONS - 1 else 0
        rest = [value for value in values[first:] if value not in chosen]
        page = rest[: MENU_OPTIONS - 1 - len(chosen)]
        following = values.index(rest[len(page)]) if rest[len(page) :] else 0
        more = {MORE + following: f"More: {options[values[following]].partition(' ')[2]}…"}
        options = {value: options[value] for value in values if value in chosen or value in page} | more
    prompt = f"Pick up to {view.reach}" if view.reach else "Pick the targets"
    return Menu(custom_id(PICK_TARGET_BUTTON, *view.state.numbers()), options, chosen, prompt, min(most, len(options)))


def _fighters(verb: str, fighters: list[Fighter]) -> dict[int, str]:
    return {who.id: f"{verb} {who.name}" + (f" ({who.health})" if who.health else "") for who in fighters}


def _spells(view: Panel) -> dict[int, str]:
    """Those that are used up come last. They can still be cast, as from a scroll."""
    left = castings_left(view.actor)

    def label(name: str) -> str:
        is_counted = view.actor.spells.count(name) > 1 or left.get(name) == 0
        return f"Cast {name} ({left[name] or 'none'} left)" if is_counted else f"Cast {name}"

    return {key: label(name) for key, name in sorted(view.spells.items(), key=lambda spell: left.get(spell[1]) == 0)}


def _menus(view: Panel) -> list[Menu]:
    state, menus = view.state, []
    if len(view.actors) > 1:
        menus.append(_menu(PICK_ACTOR_BUTTON, state, _fighters("Play", view.actors), state.actor))
    targets = {side: f"On {_SIDES[side]}" for side in view.sides} | _fighters(
        "On" if view.spell else "At", view.targets
    )
    if view.reach != 1:
        menus.append(_menu_of_several(view, targets))
    elif targets:
        menus.append(_menu(PICK_TARGET_BUTTON, state, targets, state.target, "Pick a target"))
    if len(view.weapons) > 1 or view.spell:
        weapons = {key: f"With {name}" for key, name in view.weapons.items()}
        menus.append(_menu(PICK_WEAPON_BUTTON, state, weapons, state.means, "Attack with a weapon"))
    if view.asks_depth:
        depths = {feet: f"Through {feet} ft of water" for feet in sorted({*_DEPTHS, state.depth} - {0})}
        menus.append(_menu(PICK_DEPTH_BUTTON, state, depths, state.depth, "Pick the depth"))
    spells = _spells(view)
    if spells and len(menus) < _MENU_ROWS:
        menus.append(_menu(PICK_SPELL_BUTTON, state, spells, state.means, "Cast a spell"))
    elif spells:
        # Discord has no room for a fifth menu, so the spells follow the weapons.
        menus[2] = _menu(PICK_SPELL_BUTTON, state, {**menus[2].options, **spells}, state.means)
    return menus


def _bonus_buttons(state: PanelState) -> list[Button]:
    steps = (("Bonus +1", BONUS_UP_BUTTON, state.bonus + 1), ("Bonus -1", BONUS_DOWN_BUTTON, state.bonus - 1))
    return [
        Button(label, custom_id(route, *state._replace(bonus=bonus).numbers()))
        for label, route, bonus in steps
        if abs(bonus) <= MOST_BONUS
    ]


def panel(view: Panel) -> Reply:
    state = view.state
    called = _SIDES | {who.id: who.name for who in view.targets}
    target = ", ".join(called[each] for each in state.targets) or None
    if view.spell and (target or view.needs_no_target):
        lines = [escape(view.spell) + (f" on **{escape(target)}**" if target else "")]
        lines += [f"It reaches up to {view.reach}."] if (view.reach or 1) > 1 else []
        buttons = [Button("Cast", custom_id(PANEL_CAST_BUTTON, *state.numbers(), view.token), "primary")]
    elif target is None:
        lines, buttons = ["Pick whom it is cast on." if view.spell else "There is nobody to attack."], []
    else:
        times = f", {view.attacks} times" if view.attacks > 1 else ""
        lines = [f"{escape(view.weapons[state.means])} against **{escape(target)}**{times}"]
        lines += [f"`{state.bonus:+d}` for the situation"] if state.bonus else []
        buttons = [Button("Attack", custom_id(PANEL_ATTACK_BUTTON, *state.numbers(), view.token), "primary")]
        buttons += _bonus_buttons(state)
    if view.ends_turn:
        buttons.append(next_button(view.ends_turn, "End turn"))
    title = escape(view.actor.name) + (" is up" if view.ends_turn else "")
    lines += ["", *map(escape, view.notes)] if view.notes else []
    return Reply(title, lines, menus=_menus(view), buttons=buttons)
