"""Picks on the panel in every order, for any client that can pick, press and say what it shows."""

import re
from itertools import permutations

FOES = ("Sahuagin", "Merman", "Locathah")
SETUP = (
    ("character add", {"name": "Odile", "class": "cleric", "level": 5, "hp": 27, "weapon": "staff"}),
    ("character weapon", {"character": "Odile", "weapon": "club"}),
    ("character weapon", {"character": "Odile", "weapon": "staff"}),
)

_TARGET, _WEAPON, _SPELL = "Merman", "Club", "Hold person"
# Each is the picks, then the weapon or spell and the targets that they must leave.
WALKS = [
    *((order, max(_WEAPON, _SPELL, key=order.index), {_TARGET}) for order in permutations((_TARGET, _WEAPON, _SPELL))),
    # A pick in one menu moves another, and the first is then picked again.
    (("Locathah", "Cure light wounds", "Club", "Locathah"), "Club", {"Locathah"}),
    # Several targets, which a weapon cuts to one.
    ((_SPELL, "Merman, Locathah", _WEAPON, _SPELL, "Sahuagin, Locathah"), _SPELL, {"Sahuagin", "Locathah"}),
]


def bare(label):
    """An option's name, without the verb before it or the brackets after it."""
    return re.sub(r"^\w+ | \(.*\)$", "", label)


async def walk(client, picks, means, targets):
    """Opens a panel, makes the picks and presses its button. The action is then undone, for the next walk."""
    await client.open_panel()
    for pick in picks:
        names = pick.split(", ")
        await client.pick(names)
        shown, sentence = await client.shown(), await client.sentence()
        assert shown >= set(names) and all(name in sentence for name in shown), (picks, pick, shown, sentence)
    assert shown == {means, *targets}, picks
    card = await client.act("Attack" if means == _WEAPON else "Cast")
    assert means in card and {foe for foe in FOES if foe in card} == targets, (picks, card)
    assert "is void" in await client.undo()
