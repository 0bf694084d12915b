"""/effect add."""

import re
from dataclasses import replace

import rules
from bot import names
from bot.combat import effects, figures, outcomes
from bot.errors import Refusal
from bot.game import journal, name_lists, permissions, roster
from bot.game.effects import death, lengths, rights
from bot.game.table import Table
from bot.models.actions import ActionKind, Done
from bot.models.effects import BorneEffect, EffectRequest, KnownEffect
from bot.models.events import What
from bot.models.fights import Fighter
from bot.models.phrases import duration
from bot.models.questions import TwoReadings
from rules import Spell, SpellKind, Trait

_NO_FIGURES = ("name", "on", "rounds", "turns", "duration", "each_round")
"""The options that are no part of an effect as the campaign remembers it."""


def _as_typed(rule: rules.Effect, request: EffectRequest) -> rules.Effect:
    traits = rule.traits
    if request.cannot_act is not None and request.cannot_act != (Trait.CANNOT_ACT in traits):
        traits = (
            (*traits, Trait.CANNOT_ACT) if request.cannot_act else tuple(t for t in traits if t != Trait.CANNOT_ACT)
        )
    return replace(rule, traits=traits, **request.given(*_NO_FIGURES, "cannot_act"))


def offered(table: Table) -> dict[str, rules.Effect]:
    """The DM's own effects are a surprise until they are met."""
    known = effects.known(table)
    return known if permissions.is_dm(table) else {name: known[name] for name in effects.BUILT_IN}


def _rule(table: Table, request: EffectRequest) -> tuple[rules.Effect, list[str]]:
    known, has_figures = offered(table), bool(request.given(*_NO_FIGURES))
    # An effect that an earlier release stored may have the marks in its name.
    exact = None if names.find_exact(request.name, known) else names.in_quotation_marks(request.name)
    name = exact or request.name
    # A potion or a ring is known by the effect that it gives.
    plain = re.sub(r"^(potion|ring|scroll|oil) of ", "", names.fold(name))
    of_spells = {spell.name: known[spell.effect] for spell in rules.SPELL_VERSIONS if spell.effect}
    earlier = names.find_whole_name(name, known) or names.find_whole_name(plain, of_spells | known)
    if request.each_round:
        permissions.require_dm(table, "give an effect damage each round")
        if not has_figures and not earlier and (exact or not names.near_misses(plain, known)):
            return (None if exact else names.find_by_fragment(plain, known)) or rules.Effect(name), []
    if not has_figures:
        own = "To make one of your own, give a figure, such as hit:1, or hit:0 for one that changes no roll."
        advice = own if permissions.is_dm(table) else "Only the DM can make a new one."
        return earlier or names.require_one(plain, known, "effect", advice), []
    permissions.require_dm(table, "give an effect its figures")
    is_meant = earlier or exact or table.caller.answers.get("is_new")
    if not is_meant and (close := names.near_misses(plain, known) or names.matching(plain, known)):
        answers = {each: {"name": each} for each in close[:3]} | {"A new effect": {"is_new": True}}
        raise TwoReadings(
            f"Do these figures change an effect that I know, or is {names.quoted(name)} a new one?", answers
        )
    rule = _as_typed(names.find_whole_name(name, known) or replace(earlier or rules.Effect(""), name=name), request)
    if rule == earlier:
        return rule, []
    kept = next((kept for kept in table.ledger.all(KnownEffect) if kept.rule.name == rule.name), None)
    (kept or table.remember(KnownEffect(rule=rule), "effects")).rule = rule
    return rule, [f"This campaign will remember {rule.name} with these figures."]


def _headline(rule: rules.Effect, bearers: list[Fighter], seconds: int | None) -> str:
    who, lasting = name_lists.named_briefly(bearers), "" if seconds is None else f" for {duration(seconds)}"
    if rule.traits == (Trait.BREATHES_WATER,):
        return f"{who} can breathe water{lasting}"
    return f"{rule.name} is on {who}{lasting}"


def _bearers(table: Table, request: EffectRequest, name: str) -> list[Fighter]:
    if request.on is None and roster.acts_as_dm(table):
        raise Refusal(f"Whom is {name} on? Name them with the on option, or give party or foes.")
    bearers = name_lists.find(table, request.on or "me")
    if any(who.hostile for who in bearers):
        permissions.require_dm(table, "put an effect on a foe with /effect add")
    for who in bearers:
        if who.dead:
            raise Refusal(roster.out_of_play(who))
    return bearers


def _immunity_notes(table: Table, immune: list[Fighter], name: str) -> list[str]:
    if not immune:
        return []
    so = "but the DM's word overrides that" if permissions.is_dm(table) else "so it does nothing to them"
    return [f"{name_lists.is_or_are(immune)} immune to {name}, {so}."]


def _description(table: Table, effect: BorneEffect) -> list[str]:
    notes = [
        f"{effect.name}: {effect.in_words()}." + (" It stays until it is removed." if effect.seconds is None else "")
    ]
    if effect.each_round and not table.fights:
        notes.append("The damage comes at the start of their turns, so there is none until a fight begins.")
    return notes


def add(table: Table, request: EffectRequest) -> Done:
    rule, remembered = _rule(table, request)
    if rule.name == death.DEAD:
        return death.kill(table, request)
    bearers = _bearers(table, request, rule.name)
    rights.require_may_hinder(table, rule, bearers)
    immune = [who for who in bearers if figures.is_immune(table, who, None, rule.name)]
    # An immunity that is overridden has not acted, so a hidden foe's is still a secret.
    secret = [who for who in immune if who.hidden and permissions.is_dm(table)]
    of_immunity = _immunity_notes(table, [who for who in immune if who not in secret], rule.name)
    if not permissions.is_dm(table) and not (bearers := [who for who in bearers if who not in immune]):
        raise Refusal(of_immunity[0])
    seconds, of_its_dice = lengths.as_typed(request, Spell(rule.name, SpellKind.COMBAT), table.dice)
    giver = None if permissions.is_dm(table) and request.on else roster.default_character(table)
    effect = effects.begin(table, rule.name, rule, seconds or None, giver)
    effect.each_round = request.each_round or effect.each_round
    if giver is None and not permissions.is_dm(table):
        effect.caster = rights.A_PLAYER
    put_on = outcomes.PutOn(effect)
    results = [(who, event.what) for who in bearers for event in outcomes.apply(table, [put_on], who, giver)]
    renewed, kept = ([who for who, what in results if what == wanted] for wanted in (What.RENEWED, What.OUTLASTED))
    outlasted = f"{rule.name} is already on {name_lists.named_briefly(kept)} and stays as it is."
    if len(kept) == len(bearers):
        raise Refusal(outlasted)
    notes = [*_description(table, effect), *of_its_dice, *remembered, *of_immunity]
    if remembered and request.each_round:
        notes.append("Its damage each round is not remembered, so give each_round every time.")
    if renewed:
        notes.append(f"It is renewed on {name_lists.named_briefly(renewed)}, not doubled.")
    if kept:
        notes.append(outlasted)
    affected = [who for who, what in results if what != What.OUTLASTED]
    action = journal.log(table, ActionKind.EFFECT, _headline(rule, affected, effect.seconds), affected)
    return Done(action, notes, for_the_dm=_immunity_notes(table, secret, rule.name))
