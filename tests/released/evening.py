"""The evening of play that fills a snapshot's database, and the sequels that are then played on copies of it.

Each kept snapshot holds its own sequels and what they did, so the next release can change all of this.
"""

from tests.released.kept import exported, rows_of
from tests.released.playing import campaign_file, import_campaign, play_step

CHARACTERS = ["Garth", "Odile", "Vladimir", "Rufus", "Yoobiko", "Danica", "Pell"]
NAMES = [
    *CHARACTERS,
    *("Octopus", "Sea snake", "Weed eel", "Shark", "Troll", "Priestess", "Sahuagin", "Scrag", "Brin", "Tam"),
    *("Grabbed", "Dying", "Bleeding", "Water breathing", "Bless", "Magic missile", "Cure light wounds", "Shock"),
]

# A step is what `play_step` takes, and its dice. `name = step` keeps the action's number, for `{name}` in later steps.
# The DM plays it, unless it starts with a player's name.
_HOME = (
    ["/dm setup dying:bleed experience:true reason:House rules"],
    ["/character add name:Garth class:fighter level:7 ac:4 hp:52 strength:18/76 weapon:trident player:Player1"],
    ["/character add name:Odile class:cleric level:7 ac:3 hp:38 wisdom:17 weapon:spear player:Player1"],
    ["/character add name:Vladimir class:mage level:5 ac:4 hp:16 dexterity:17 weapon:staff player:Player2"],
    ["/character add name:Rufus class:mariner level:6 ac:1 hp:44 strength:17 weapon:scimitar player:Player3"],
    ["/character add name:Yoobiko class:samurai thac0:14 ac:3 hp:48 dexterity:18 weapon:daikyu player:Player3"],
    ["/character add name:Danica class:thief level:4 ac:6 hp:8 weapon:dagger player:Player2"],
    ["/character add name:Pell class:monk level:3 hp:12 player:Player3"],
    ["/character edit character:Odile spells:bless, prayer, cure light wounds x2, hold person"],
    ["/character edit character:Vladimir spells:magic missile x2, water breathing, sleep"],
    ["/character weapon character:Garth weapon:trident magic:1 against:sahuagin +3"],
    ["/character position character:Yoobiko place:dry"],
    ["/character position character:Vladimir rank:rear"],
    ["/dm swings character:Garth set:2 reason:From paper"],
    ["breathing = bob: /cast spell:Water breathing character:Vladimir on:Garth, Odile, Danica turns:3"],
    ["prepared = /fight add creature:Scrag ac:3 hd:5+5 damage:2 claws 1d4/bite 2d6 encounter:Grotto", 4, 4, 4, 4, 4],
    # Round 1: the foes as they are added, Yoobiko, Pell, Rufus and Danica. The other three are too slow.
    ["/fight start name:Reef", 3, 3, 3, 3, 3, 3, 3],
    ["/fight add creature:Octopus ac:7 hd:8 hp:40 damage:tentacle 1d4 powers:tentacle: Grabbed 2d4", 10],
    ["/fight add creature:Sea snake ac:6 hd:3 hp:15 damage:bite 1d3 powers:bite: save poison or die in 3 rounds", 10],
    ["/fight add creature:Weed eel hp:5 reveal:true", 10],
    ["/fight add creature:Shark (8 HD) hp:40", 10],
    ["/fight add creature:Troll ac:4 hd:6 hp:30 damage:claw 2d6 powers:regenerates 3; needs +1; hates light", 10],
    [
        "/fight add creature:Priestess ac:5 hd:4 hp:20 damage:bite 1d4 spells:curse, hold person x2 "
        "powers:casts as cleric 5; Shock (2 uses): 2d6 lightning, save wand for half",
        10,
    ],
    ["/fight add creature:4 sahuagin: AC 5; HD 2+2; hp 6 each; #AT 1; D 2-7", 10],
    ["grab = /attack character:Octopus target:Garth", 18, 3],
    ["slow_poison = /attack character:Sea snake target:Rufus", 19, 2, 3],
    ["deadly_poison = /attack character:Weed eel target:Pell", 19, 2],
    ["blow = /attack character:Troll target:Danica", 18, 5, 5],
    ["shock = /cast spell:Shock character:Priestess on:Odile", 3, 4, 2],
    ["foes_spell = /cast spell:Hold person character:Priestess on:Odile", 19],
    ["shark_hurt = ann: /attack character:Garth target:Shark", 19, 4, 2, 2],
    ["shark_dead = /effect add name:Dead on:Shark"],
    ["troll_hurt = /damage amount:12 on:Troll reason:A falling spar"],
    ["halved = /damage amount:6 on:Sahuagin 1-2"],
    *[["/fight next"]] * 3,
    ["first_squeeze = /fight next", 2, 3],
    # Round 2.
    *[["/fight next"]] * 7,
    ["call = /fight next"],
    ["missile = panel Play Vladimir > Cast Magic missile > On Octopus > Cast", 2, 2, 2],
    ["cure = ann: /cast spell:Cure light wounds character:Odile on:Odile", 5],
    ["shot = cy: panel Play Yoobiko > At Octopus > Through 10 ft > Attack", 19, 4],
    ["undone = ann: /attack character:Odile target:Octopus", 20, 1],
    ["/dm undo reason:Out of reach"],
    ["private = /save kind:breath character:Troll private:true", 4],
    ["last = /attack character:Sahuagin 3 target:Yoobiko", 19, 4],
)
_SHALLOWS = (
    ["/campaign new name:Shallows"],
    ["/character add name:Brin class:fighter level:3 ac:5 hp:20 weapon:spear player:Player1"],
    ["/character add name:Tam class:thief level:3 ac:7 hp:12 weapon:dagger player:Player2"],
    ["/fight start name:Sandbar", 9, 8],
    ["/fight add creature:Shark hp:4", 2],
    ["/damage amount:9 on:Shark"],
)
_SECOND_FIGHT = (["/campaign use name:Shallows"], ["/fight start name:Below", 5, 5])
# More than a page, so that /party has a button for the next.
_CREW = "name,thac0,weapons,swings\n" + "".join(f"Sailor {n},20,knife,{n}\n" for n in range(1, 22))


def _undo_and_redo(*names):
    return [step for name in names for step in ([f"/dm undo roll:{{{name}}}"], ["/dm redo"])]


# These are played on the database, and again on the campaign.json.
SEQUELS = {
    "play on until the poison and the bleeding have killed": [
        ["/fight next", 1, 2],
        *[["/fight next"]] * 9,
        ["/damage amount:4 on:Danica"],
        ["/fight next"],
        ["/fight next", 4, 4],
        *[["/fight next"]] * 8,
    ],
    "save everyone": [
        ["/damage amount:28 on:Octopus"],
        ["/effect remove name:Dying on:Rufus"],
        ["/cast spell:Cure light wounds character:Odile on:Danica", 6],
        ["/effect remove name:Dead on:Pell"],
        ["/heal amount:5 on:Shark"],
        *[["/fight next"]] * 3,
    ],
    "the foes use their powers": [
        ["/attack character:Octopus target:Odile", 18, 2],
        ["/attack character:Sea snake target:Garth", 19, 1, 2],
        ["/attack character:Weed eel target:Vladimir", 19, 1],
        ["/cast spell:Shock character:Priestess on:Garth", 3, 3, 20],
        ["/cast spell:Shock character:Priestess on:Garth"],
        ["/attack character:Rufus target:Troll", 19, 4],
    ],
    "undo the fight, newest first": [["/dm undo"]] * 34,
    "undo old actions out of order, and redo them": [
        *_undo_and_redo("breathing", "slow_poison", "deadly_poison", "shock", "missile", "cure", "shot", "last"),
        ["/dm redo roll:{undone}"],
    ],
    "fix its rolls": [
        ["/dm fix roll:{last} bonus:-15"],
        ["/dm fix roll:{shot} target:Sea snake"],
        ["/dm fix roll:{slow_poison} bonus:-15"],
        ["/dm fix roll:{deadly_poison} bonus:-15"],
        ["/dm undo"],
    ],
    "bring in the prepared foe, and end the fight": [["/fight add creature:Grotto", 7], ["/fight end"], ["/dm undo"]],
}

# These need the database itself. Each is the place whose fight it watches, and its steps.
DATABASE_SEQUELS = {
    "buttons that only show": (
        "home",
        [
            [f"use {name}"]
            for name in (
                *("why", "share", "party", "older", "newer", "order", "secrets", "panel"),
                *("who", "whom", "with", "depth", "up", "down", "spell"),
            )
        ],
    ),
    "buttons that play": (
        "home",
        [
            *(["use next", 1, 1], ["use next"], ["/dm undo"]),
            *(["use attack", 20, 2, 1, 1], ["use attack"], ["/dm undo"]),
            *(["use cast", 1, 1], ["use cast"], ["/dm undo"]),
            *(["use again", 19, 1], ["use again"], ["/dm undo"]),
            *(["use morale", 1, 100], ["use morale"]),
            *(["use answer", 6], ["use answer"]),
            *(["use kind"], ["use kind"]),
            ["use undo"],
            ["use apply"],
        ],
    ),
    "a call, once its turn is back": ("home", [["use turn"], *[["/dm undo"]] * 5, ["use turn", 20]]),
    "a fight that is won": ("shallows", [["use end"], ["use end"]]),
    "a wandering encounter": ("hold", [["use start", 5, 6, 7]]),
    "a fight that waits after an import": ("cove", [["/fight end"], ["use resume"]]),
    "an import that was previewed": ("elsewhere", [["use move"]]),
}


async def _latest_number(dm):
    return int(rows_of((await exported(await dm("/dm export")))["history.csv"])[-1]["number"])


async def _play_home(table):
    numbers, answers, latest = {}, {}, 0
    for step, *dice in _HOME:
        name, _, line = step.rpartition(" = ")
        player, _, rest = line.partition(": ")
        person, line = (getattr(table, player), rest) if player in ("ann", "bob", "cy") else (table.dm, line)
        answer = await play_step(table, person, line.format(**numbers), dice)
        previous, latest = latest, await _latest_number(table.dm)
        assert latest > previous, f"{line} did nothing: {answer}"
        answers[latest] = answer
        if name:
            numbers[name] = latest
    return numbers, answers


async def play(table):
    """Returns the numbers of the named actions, the answer to each action at home, and some from the other places."""
    numbers, answers = await _play_home(table)
    shallows, hold, cove, elsewhere = (table.dms[place] for place in ("shallows", "hold", "cove", "elsewhere"))
    for dm, steps in ((shallows, _SHALLOWS), (hold, _SECOND_FIGHT)):
        for line, *dice in steps:
            await dm(line, *dice)
    two_fights = await campaign_file(shallows)
    await cove("/campaign new name:Cove")
    others = {
        "applied": await import_campaign(cove, two_fights),
        "previewed": await elsewhere.upload(two_fights, "campaign.json"),
    }
    await cove.press(await cove.upload(_CREW), "Apply")
    await hold("/fight end")
    others["wandering"] = await hold("/fight wander")
    return numbers, answers, others
