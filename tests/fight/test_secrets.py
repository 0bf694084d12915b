"""Nothing that a player can see depends on a hidden number."""

import re

from tests.table import open_table
from tests.understudy import understudy_for


async def all_that_a_player_sees(path, ac, hp, thac0):
    """A whole fight with the same dice. Hits and misses are far from the line, so they fall alike."""
    async with open_table(path) as table:
        ann, dm, seen = table.ann, table.dm, []
        await ann("/character add name:Garth class:fighter level:7 ac:4 hp:50 weapon:trident")
        await dm("/fight start", 9)
        await dm(f"/fight add creature:Horror ac:{ac} hp:{hp} thac0:10 damage:1d4 count:2", 5)
        await dm(f"/fight edit creature:Horror 2 ac:{ac - 1} hp:{hp + 1}")
        cards = [
            await ann("/attack target:Horror 1", 2),
            await ann("/attack bonus:40", 20, 3),
            await ann("/attack times:2", 2, 3),
            await dm("/attack character:Horror 1 target:Garth", 20, 2),
            await dm("/attack character:Horror 1 target:Horror 2 bonus:40", 20, 2),
        ]
        # It never attacks, so its THAC0 shows only through its saves.
        await dm(f"/fight add creature:Lurker ac:{ac} hp:{hp} thac0:{thac0}", 1)
        await dm("/effect add name:Faerie fire on:foes rounds:9")
        cards += [
            await dm("/save kind:poison character:Lurker", 20),
            await dm("/damage amount:8 on:Lurker, Horror 2 save:breath", 1, 1),
            await dm("/cast spell:lightning bolt level:2 on:Lurker", 3, 3, 1),
            await dm("/cast spell:hold monster level:9 on:Lurker", 1),
            await ann("/attack target:Lurker", 2, 3),
            await dm("/heal amount:2 on:Lurker"),
            await dm("/damage amount:9999 on:Lurker"),
            await dm("/heal amount:full on:Lurker"),
        ]
        await dm(f"/attack character:Horror 1 target:Garth private:true bonus:{ac}", 1)
        await dm(f"/dm fix roll:{cards[0].number} ac:{ac - 2}")
        await dm(f"/dm fix roll:{cards[1].number} target:Horror 2")
        await dm("/damage amount:3 on:Horror 1")
        await dm("/heal amount:1 on:Horror 1")
        await dm.press(table.tracker, "DM")
        await dm("/odds target:Horror 1")
        await dm(f"/fight add creature:Ambusher ac:{ac} hp:{hp} encounter:Trap {hp}")
        await dm(f"/fight wander encounter:Stray {hp}")
        understudy_for(table)
        await dm(f"/fight rehearse warm_up:Trap {hp}")
        await dm("/fight next")
        for card in cards:
            await ann.press(card, "Why?")
        for label in ("Why?", "My turn", "DM"):
            await ann.press(table.tracker, label)
        for line in (
            *("/odds", "/odds target:Horror 2", "/odds target:Horror", "/odds character:Garth target:Horror 1"),
            *("/status", "/status character:Horror 1", "/party", "/fight show", "/attack target:Horror"),
            *("/attack character:Horror 1", "/dm export", "/heal amount:1 on:Horror 1", "/help"),
            *("/fight rehearse", "/fight rehearse name:Trap 7919", "/fight wander", "/odds target:Trap 5003"),
            *("/effect list", "/odds target:Lurker", "/effect remove name:Held", "/history character:Garth"),
        ):
            answer = await ann(line)
            seen += [str(data) for data in (await answer.files()).values()]
            seen += [file.description for file in answer.message.attachments]
        for command, options in table.server.commands().items():
            for name, option in options.items():
                seen += await ann.suggested(command, name) if option.get("autocomplete") else []
        seen.append(table.board)
        await dm.press(cards[1], "Undo")
        await dm("/dm recap")
        await dm("/fight end")
        page = await ann("/history")
        seen.append(page.text)
        await ann.press(page, "Older")
        seen += [str(message.components) for message in table.server.channel.history(viewer=ann.member)]
        # Discord's ids come from its clock, and tell nothing of the fight.
        return re.sub(r"\d{17,}", "ID", "\n".join([table.seen_by(ann), *seen])), table.seen_by(dm)


async def test_a_whole_fight_shows_a_player_no_hidden_number(tmp_path):
    player, dm = await all_that_a_player_sees(tmp_path / "one.db", ac=-23, hp=7919, thac0=19)
    other_player, other_dm = await all_that_a_player_sees(tmp_path / "other.db", ac=-27, hp=5003, thac0=7)
    assert "AC -23" in dm and "7919" in dm and dm != other_dm
    assert "ould hit AC" in player and "Horror 1 · hurt" in player
    words = re.sub(r"b'\\x89PNG.*", "", player)
    assert re.findall(r"-2[345]\b|\b79[012]\d\b|need\w+ [34]\d|Cannot hit|learns on", words) == []
    assert player == other_player


async def all_that_a_player_sees_of_powers(path, kind, sides, secret):
    """Each power's dice have so many `sides`, and are scripted to fall alike. `secret` gives its other figures."""
    powers = (
        f"claw: save poison or Paralysed 1d{sides} rounds; bite: Grabbed 1d{sides}, note: the {kind} secret; "
        f"Steam ({secret} uses): 1d{sides} damage, save breath for half; Net (aimed): Netted 1d{sides} rounds; "
        f"Gaze of the {kind} (action): save petrification or die; regenerates {secret}; needs +{secret}; "
        f"magic resistance {secret}1%; morale {secret}3%; casts as a level {secret} cleric; fears the {kind}"
    )
    async with open_table(path) as table:
        ann, dm, seen = table.ann, table.dm, []
        await ann("/character add name:Garth class:Fighter 7/Mage 11 ac:4 hp:50 weapon:trident")
        await dm("/dm setup dying:bleed")
        await dm(f"/fight add creature:{kind} ac:5 hd:2 hp:900 damage:claw 1d4/bite 1d4 count:2 encounter:Lair")
        await dm(f"/fight edit creature:{kind} encounter:Lair name:Shadow rank:rear spells:bless", powers=powers)
        await dm("/fight start", 10)
        assert "not applied" not in await dm("/fight add creature:Lair", 1)
        await dm("/fight edit creature:Shadow initiative:1 rank:front")
        await dm("/damage amount:100 on:foes")
        cards = [
            await ann("/attack target:Shadow 1 bonus:20", 20, 3),
            await ann("/cast spell:magic missile on:Shadow 1", *[1] * 7),
            await dm("/cast spell:Steam character:Shadow 1 on:Garth", 3, 1),
            await dm("/cast spell:Net character:Shadow 2 on:Garth", 20, 1),
            await dm("/attack character:Shadow 1 target:Garth", 20, 1, 1, 2, 20, 1),
        ]
        await dm("/fight next", 2)
        await dm(f"/dm fix roll:{cards[0].number} target:Shadow 2")
        await dm("/effect add name:Acid on:Shadow 2 each_round:1d4 duration:1d4 rounds", 2)
        await dm.press(table.tracker, "My turn")
        await dm.press(table.tracker, "DM")
        await dm("/odds target:Shadow 1")
        await dm("/fight morale creature:Shadow 1", 1)
        await dm("/fight morale creature:Shadow 2", 100)
        await dm("/fight add creature:Shadow 2")
        for card in cards:
            await ann.press(card, "Why?")
        for label in ("Why?", "My turn", "DM"):
            await ann.press(table.tracker, label)
        for line in (
            *(
                "/odds target:Shadow 1",
                "/odds character:Garth target:Shadow 1",
                "/status",
                "/status character:Shadow 1",
            ),
            *("/effect list", "/party", "/fight prepared", "/fight morale", "/effect remove name:Grabbed"),
            *("/cast spell:Gaze", "/cast spell:Gaze character:Shadow 1", "/attack character:Shadow 1 weapon:Gaze"),
        ):
            await ann(line)
        for command, options in table.server.commands().items():
            filled = {"character": "Shadow 1"} if "character" in options else {}
            for name in (name for name, option in options.items() if option.get("autocomplete")):
                seen += await ann.suggested(command, name, **({} if name in filled else filled))
        seen.append(table.board)
        await dm("/damage amount:45 on:Garth")
        await dm("/effect add name:Dead on:Garth")
        await dm("/effect remove name:Dead")
        await dm("/fight end")
        await dm("/dm time days:2 rest:true")
        await dm("/dm recap")
        page = await ann("/history")
        while "[Older]" in page:
            seen.append(page.text)
            await ann.press(page, "Older")
        seen += [str(message.components) for message in table.server.channel.history(viewer=ann.member)]
        return "\n".join([table.seen_by(ann), *seen]), table.seen_by(dm)


async def test_a_player_sees_a_power_act_but_none_of_its_figures_nor_a_renamed_foes_kind(tmp_path):
    player, dm = await all_that_a_player_sees_of_powers(tmp_path / "one.db", "Gorgon", sides=12, secret=2)
    other_player, _ = await all_that_a_player_sees_of_powers(tmp_path / "other.db", "Medusa", sides=20, secret=4)
    assert all(words in dm for words in ("the Gorgon secret", "1d12", "21%", "23%", "Only a +2 weapon"))
    acted = ("is Paralysed", "is Grabbed", "is Netted", "uses Steam", "regenerates", "no harm", "resists", "flees")
    assert [words for words in acted if words not in player] == []
    assert re.findall(r"(?i)gorgon|1d12|2[13]%", player) == []
    assert player == other_player
