"""With the same dice, a rehearsed fight and one played through the real buttons go through the same states.

Each theme makes sure of one thing that the engine must get right. Its seed draws the rest of the table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from random import Random

import pytest

from bot.app.offline import prompt
from bot.cogs.fight.announcements import TURN_ATTACK_BUTTON
from bot.cogs.fight.morale import MORALE_BUTTON
from bot.cogs.fight.tracker import NEXT_BUTTON
from bot.cogs.rehearsal import autoplay
from bot.cogs.rehearsal.plays import play_out, set_up
from bot.combat import effects, turns
from bot.combat.records.base import RecordSet
from bot.combat.records.characters import Character
from bot.combat.records.effects import BorneEffect
from bot.combat.records.fights import Fight, TurnSlot
from bot.combat.records.foes import Foe, PreparedGroup
from bot.combat.records.settings import Setup
from bot.combat.scene import Memo, Scene
from bot.store import codec
from bot.ui.reply import PREFIX

SEEDS = range(1)
"""Widen this to search further."""

FACTS = ("wounds", "swings", "standing", "dead", "fled", "used", "wielded")
SETTINGS = {
    "rules": ("combined", "stacked", "adaptation", "drag"),
    "initiative": ("once", "each_round"),
    "dying": ("dm", "bleed"),
    "weapons": ("any", "stabbing"),
    "swings_per_step": (1, 4),
    "start_penalty": (4, 8),
    **dict.fromkeys(("stun", "natural20", "cap"), (True, False)),
}
COMPANIONS = (
    "name:Rufus class:thief level:6 dexterity:17 weapon:dagger",
    "name:Danica class:mariner level:7 strength:17 weapon:spear",
    "name:Yoobiko class:ranger level:8 attacks:5/2 weapon:short sword",
    "name:Brann class:fighter level:4 weapon:mace",
    "name:Ash class:fighter level:5 weapon:light crossbow",
)
POWERS = (
    "none",
    "bite: save poison or die",
    "bite: save poison or die in 1-2 rounds",
    "claw: save poison or Paralysed 1d3 rounds",
    "claw: Grabbed 1d2",
    "hit: save spell or 1d6 damage",
    "regenerates 1; half from pierce",
    "shock (2/day): 2d4 lightning damage (save breath for half)",
    "magic resistance 30%; immune to hold; fearless",
)


@dataclass(frozen=True)
class Theme:
    shown_by: Callable
    """Given the states that the fight went through, whether the theme came up in it."""
    foes: tuple[str, ...] = ("creature:Scrag count:2 hp:12",)
    before: tuple[str, ...] = ()
    """Commands that follow the drawn party."""
    settings: str = ""
    during: tuple[str, ...] | None = None
    """For a running fight: commands after its first few turns, before the rehearsal takes over."""


def values(states, key):
    """Those that a fact took, in order, with None where it was absent."""
    seen = [state.get(key) for state in states]
    return [value for index, value in enumerate(seen) if not index or value != seen[index - 1]]


def bore(*names):
    return lambda states: all(any(key[1:] == ("bears", name) for state in states for key in state) for name in names)


def came_and_went(name):
    def shown(states):
        keys = {key for state in states for key in state if key[1:] == ("bears", name)}
        return any(None in values(states, key)[1:] for key in keys)

    return shown


def changed(who, fact, times=1):
    return lambda states: len(values(states, (who, fact))) > times


def foes_with(powers, figures="count:2 hp:14"):
    return (f"creature:Scrag {figures} thac0:8 damage:claw 1d2/bite 1d3 powers:{powers}",)


def with_caster(character_class, spells):
    ally = f"creature:Nixie hp:20 ally:true rank:rear powers:casts as {character_class} 7 spells:{spells}"
    return "creature:Scrag count:2 hp:25 powers:none", ally


THEMES = {
    "learning": Theme(changed("Garth", "swings", 2), settings="rules:adaptation swings_per_step:1"),
    "initiative each round": Theme(changed("Garth", "initiative"), settings="initiative:each_round"),
    "too slow, with initiative once": Theme(
        changed("Garth", "initiative"),
        before=("/character weapon character:Garth weapon:trident speed:12",),
        settings="initiative:once rules:drag",
    ),
    "haste runs out": Theme(
        came_and_went("Haste"),
        ("creature:Scrag hp:45",),
        ("/effect add name:Haste on:Garth rounds:1", "/effect add name:Curse on:party rounds:2"),
    ),
    "stun": Theme(came_and_went("Reeling"), ("creature:Scrag count:3 hp:24 ac:10",), settings="stun:true rules:drag"),
    "bleeding": Theme(
        bore("Bleeding"),
        foes_with("fearless", "count:3 hp:14"),
        ("/character add name:Pip class:thief level:1 ac:10 hp:1 weapon:dagger",),
        settings="dying:bleed",
    ),
    "paralysis": Theme(came_and_went("Paralysed"), foes_with("claw: Paralysed 1 round", "hp:30")),
    "a grab": Theme(bore("Grabbed"), foes_with("claw: Grabbed 1d2; regenerates 1")),
    "slow poison": Theme(
        lambda states: any(key[1] == "dead" and dead for key, dead in states[-1].items() if "Scrag" not in key[0]),
        foes_with("bite: save at -10 vs poison or die in 1-2 rounds", "hp:45"),
    ),
    "a group's power": Theme(
        changed("Scrag 2", "used"), foes_with("shock (2/day): 1d4 lightning damage (save breath for half)")
    ),
    "morale": Theme(
        lambda states: any(key[1] == "fled" and fled for key, fled in states[-1].items()),
        ("creature:Scrag count:6 hp:2 thac0:20 damage:1 powers:morale 20%",),
    ),
    "a sleeper stays": Theme(
        lambda states: states[-1]["Scrag 4", "dead"] and any(states[-1][f"Scrag {n}", "fled"] for n in (1, 2, 3)),
        ("creature:Scrag count:4 hp:2 thac0:20 damage:1 powers:morale 1%",),
        during=("/effect add name:Asleep on:Scrag 4",),
    ),
    "a charmed foe is spared": Theme(
        lambda states: states[-1]["Scrag", "dead"] and not states[-1]["Thrall", "wounds"],
        ("creature:Thrall hp:9 powers:none", "creature:Scrag hp:20 thac0:20 damage:1 rank:rear powers:fearless"),
        during=("/effect add name:Charmed on:Thrall",),
    ),
    "the rear holds back": Theme(
        lambda states: states[-1]["Pip", "last_aim"] is None,
        ("creature:Scrag hp:12 thac0:20 damage:1 powers:none",),
        (
            "/character add name:Pip class:thief level:1 ac:10 hp:4 weapon:dagger",
            "/character position character:Pip rank:rear",
        ),
    ),
    "ranks and a foe's spells": Theme(
        bore("Bless"),
        (
            "creature:Scrag count:2 hp:6 apart:true",
            "creature:Shaman hp:8 rank:rear powers:casts as cleric 5 spells:Bless, Hold person, Cure light wounds",
        ),
    ),
    "a cleric": Theme(
        bore("Prayer", "Enemy's prayer"), with_caster("cleric", "Prayer, Cure light wounds, Hold person")
    ),
    "a mage": Theme(
        bore("Slow"),
        with_caster("mage", "Slow, Invisibility, Magic missile, Haste, Lightning bolt"),
    ),
    "an ally, and one on deck": Theme(
        changed("Dolphin", "last_aim"),
        ("creature:Scrag count:2 hp:12", "creature:Dolphin hp:12 ally:true"),
        ("/character position character:Garth place:dry",),
    ),
    "a running fight": Theme(
        came_and_went("Faerie fire"),
        ("creature:Scrag count:2 hp:25 powers:fearless",),
        during=("/effect add name:Faerie fire on:foes rounds:1", "/fight add creature:Sahuagin hp:4"),
    ),
    "a running fight, in mid-turn": Theme(
        changed("Garth", "deeds"),
        ("creature:Scrag hp:40",),
        ("/character edit character:Garth attacks:3",),
        during=("/attack character:Garth target:Scrag times:1", "/effect add name:Bless on:party rounds:1"),
    ),
}


def completed(given, **drawn):
    """The options that a theme gives, and the drawn ones for the rest."""
    named = {word.partition(":")[0] for word in given.split() if ":" in word}
    return " ".join([given, *(f"{name}:{value}" for name, value in drawn.items() if name not in named)]).strip()


async def lay_the_table(buttons, theme, draw):
    lines = [
        "/dm setup " + completed(theme.settings, **{name: draw.choice(choices) for name, choices in SETTINGS.items()}),
        "/character add name:Garth class:fighter level:7 ac:4 hp:40 strength:18/50 weapon:trident",
        *(
            f"/character add {sheet} ac:{draw.randint(2, 8)} hp:{draw.randint(6, 25)} swings:{draw.randint(0, 40)}"
            for sheet in draw.sample(COMPANIONS, draw.randint(1, 2))
        ),
        *theme.before,
    ]
    for foes in theme.foes:
        usual = {"ac": draw.randint(6, 9), "hd": 2, "damage": "claw 1d3/bite 1d4", "powers": draw.choice(POWERS)}
        lines.append(f"/fight add {completed(foes, **usual)} encounter:Trial")
    for line in lines:
        await buttons.counted(buttons.table.dm(line))


async def stored_records(table):
    rows = await table.sql("SELECT kind, data_version, data FROM records ORDER BY id")
    return [codec.decode_record(*row) for row in rows]


def scene_of(records):
    """On copies, so that looking neither uses nor refreshes anything that the engine has kept."""
    return Scene(RecordSet(record.copy() for record in records), dice=None)


def copy_of(scene):
    held = [scene.records.held(kind) for kind in (Setup, Character, Fight, BorneEffect)]
    return scene_of(chain(*held, *(scene.records.held(kind, scene.fight.id) for kind in (Foe, TurnSlot))))


def state_of(scene, names):
    """Every fact of the fight, with names for ids, since those of a rehearsal are its own."""
    fight, name = scene.fight, dict(zip(ids_in(scene), names, strict=True)).get
    state = {
        ("fight", "round"): fight.round,
        ("fight", "up"): name(fight.current),
        ("fight", "clock"): scene.setup.clock,
    }
    for who in map(scene.fighter, ids_in(scene)):
        facts = {fact: getattr(who, fact, None) for fact in FACTS}
        facts["last_aim"] = who.last_aim and (name(who.last_target), who.last_aim.weapon)
        for slot in scene.records.held(TurnSlot, fight.id, who.id):
            facts |= {"initiative": slot.initiative.total, "seated": slot.active, "cast_in": slot.cast_in}
            facts["last_attacker"] = name(slot.last_attacker)
            facts["deeds"] = slot.deeds
        state |= {(name(who.id), fact): value for fact, value in facts.items()}
    for effect in effects.running(scene):
        ends = (effect.ends_at, name(effect.source), [name(owed) for owed in effect.owed_a_turn])
        state.setdefault((name(effect.bearer), "bears", effect.name), []).append(ends)
    return state


def ids_in(scene):
    return [who.id for who in (*scene.records.held(Character), *scene.records.held(Foe, scene.fight.id))]


class Buttons:
    """The DM, who plays for everyone with the newest button of each kind."""

    def __init__(self, table):
        self.table = table

    async def scene(self):
        return scene_of(await stored_records(self.table))

    async def press(self, route, fits=lambda last_number: True):
        for message in reversed(self.table.server.channel.history(viewer=self.table.dm.member)):
            for control in prompt.controls(message):
                prefix, its_route, *numbers = control.custom_id.partition("@")[0].split(":")
                if (prefix, its_route) == (PREFIX, route) and fits(int(numbers[-1])):
                    return await self.counted(self.table.dm.press(message, control.label))
        raise AssertionError(f"No {route} button was offered. {self.table.board}")

    async def counted(self, deed):
        """A refusal enters nothing in the history."""
        before, answer = await self.table.sql("SELECT count(*) FROM actions"), await deed
        assert await self.table.sql("SELECT count(*) FROM actions") != before, answer

    async def make(self, move, name):
        match move:
            case autoplay.Attack():
                await self.press(TURN_ATTACK_BUTTON)
            case autoplay.Wait(None):
                await self.press(NEXT_BUTTON)
            case autoplay.CheckMorale(foes):
                scene = await self.scene()
                await self.press(MORALE_BUTTON, lambda member: scene.fighter(member).kind == foes[0].kind)
            case autoplay.Cast(who) as use:
                targets = ", ".join(name[target.id] for target in use.targets)
                await self.counted(self.table.dm("/cast", spell=use.name, character=name[who.id], on=targets))
            case _:
                raise AssertionError(f"No button makes {move}")


def dice_of(random):
    return lambda sides: random.randint(1, sides)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("title", THEMES)
async def test_a_rehearsed_fight_goes_as_the_buttons_play_it(table, dm, title, seed):
    theme, buttons, draw = THEMES[title], Buttons(table), Random(f"{title} {seed}")
    await lay_the_table(buttons, theme, draw)
    if theme.during is not None:
        await dm("/fight start name:Trial")
        for _ in range(draw.randint(1, 5)):
            scene = await buttons.scene()
            await buttons.press(TURN_ATTACK_BUTTON if turns.up(scene, scene.fight)[0].hostile else NEXT_BUTTON)
        for line in theme.during:
            await buttons.counted(dm(line))
    records = await stored_records(table)
    foes = [each.foes for each in records if isinstance(each, PreparedGroup) and theme.during is None]

    # As in a rehearsal, the plays share a memo. Earlier ones, at other tallies too, must not change a later one.
    memo, adapted = Memo(), [each.copy(swings=40) if isinstance(each, Character) else each for each in records]
    for earlier in (adapted, records):
        play_out(set_up(earlier, foes, dice_of(draw), memo))
    whole = set_up(records, foes, dice_of(Random(seed)), memo)
    played = play_out(whole)
    rehearsed_dice, table.dice._random = Random(seed), Random(seed)
    play = set_up(records, foes, dice_of(rehearsed_dice), memo)
    if foes:
        await dm("/fight start name:Trial")
    real = await buttons.scene()
    names = [real.fighter(each).name for each in ids_in(real)]
    name, states, move = dict(zip(ids_in(play.scene), names, strict=True)), [], None
    while True:
        states.append(state_of(real, names))
        assert state_of(copy_of(play.scene), names) == states[-1], f"after {move}"
        assert rehearsed_dice.getstate() == table.dice._random.getstate(), f"other dice were thrown in {move}"
        if play.ending():
            break
        play.play(move := play.choose())
        await buttons.make(move, name)
        real = await buttons.scene()

    assert state_of(copy_of(whole.scene), names) == states[-1]
    assert played.tallies == {who.id: who.swings for who in real.characters}
    fell = {who.id for who in real.characters if values(states, (who.name, "standing"))[:2] == [True, False]}
    assert played.fallen == fell
    left = {foe.id for foe in real.foes(real.fight) if foe.hostile and foe.in_play}
    assert (played.ending == "won") == (left <= effects.charmed(real))
    assert seed or theme.shown_by(states), "The theme did not come up, so give it surer figures."
