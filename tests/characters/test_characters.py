import pytest

from bot import limits


@pytest.mark.parametrize(
    ("name", "typed"), [("D'Arcy", "D’Arcy"), ("Dan", " dan "), ("Zoë", "Zoe"), ("Bjørn", "BJORN")]
)
async def test_one_name_however_it_is_typed(bob, name, typed):
    await bob("/character add thac0:20", name=name)
    assert (await bob("/status", character=typed)).headline == name
    await bob.refused(bob("/character add thac0:20", name=typed), "already exists")


async def test_a_name_inside_another(bob):
    for name in ("Danica", "Dan", "Daniel"):
        await bob(f"/character add name:{name} thac0:20")
    assert (await bob("/status character:dan")).headline == "Dan"
    assert (await bob("/status character:danic")).headline == "Danica"
    await bob.refused("/status character:Dani", "could be Danica, Daniel")


@pytest.mark.parametrize(
    "name",
    ["*Eel*_bait_", "```", "@everyone", "[x](https://example.com)", "<@1>", "'); DROP TABLE records;--", "# {x}\\"],
)
async def test_markdown_and_mentions_stay_text(table, bob, dm, name):
    await bob("/character add thac0:20 weapon:dagger", name=name)
    card = await bob("/attack ac:3 die:1", target=name[::-1] + "!")
    # A title cannot be escaped, so marks that would format it are shown as their look-alikes.
    as_typed = str.maketrans("\u2217\uff3f\u02cb\u29f5", "*_`\\", "\u200b")
    for answer, reads in ((card, f"{name} misses {name[::-1]}!"), (await bob("/status"), name)):
        title = answer.message.embeds[0].title
        assert title.translate(as_typed) == reads
        assert not any(mark in title for mark in ("\\", "*", "_", "`", "://", "<@"))
    await dm("/dm swings add:1", character=name, reason=name)
    for answer in (await bob("/party"), await dm("/fight start"), await dm("/dm recap")):
        assert name in answer
    assert f"reason: {name}" in await bob("/history")


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("name:X class:figther level:3", "Did you mean fighter"),
        ("name:X thac0:20 strength:18/0", "strength: Strength is 1 to 25"),
        ("name:X thac0:20 dexterity:26", "dexterity: use a number from 1 to 25"),
        ("name:X thac0:20 weapon:spoon", "no weapon called"),
        ("name:X thac0:20 hp:0", "hp: use a number from 1"),
        (f"name:{'x' * 41} thac0:20", "name: use 1 to 40 characters"),
        ("name:\u200b\u202e thac0:20", "name: use 1 to 40 characters"),
        ("name:X thac0:20 swings:0", "Only the DM"),
        ("name:X thac0:20 player:Player3", "Only the DM"),
        ("name:X thac0:20 henchman_of:Garth", "Only Garth's own player"),
    ],
)
async def test_bad_characters(ann, bob, options, saying):
    await bob.refused(f"/character add {options}", saying)


async def test_a_campaign_has_a_limit(bob, monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS", 1)
    await bob("/character add name:A thac0:20")
    await bob.refused("/character add name:B thac0:20", "at most 1 characters")


async def test_thac0_comes_from_the_table_unless_typed(bob):
    assert "THAC0 19" in await bob("/character add name:Mu class:Magic User level:6")
    await bob("/character edit character:Mu thac0:0")
    assert "still wins" in await bob("/character edit character:Mu level:11")
    assert "THAC0 0" in await bob("/status")
    await bob("/character edit character:Mu clear:thac0")
    assert "THAC0 16" in await bob("/status")


async def test_edit_shows_old_and_new_in_the_channel(ann, bob):
    edit = await ann("/character edit character:garth name:Garth II ac:0 strength:18/00 weapon:dagger")
    assert not edit.private
    changes = ("name Garth → Garth II", "ac 4 → 0", "strength none → 18/00", "weapons Trident → Trident; Dagger")
    assert all(change in edit for change in changes)
    await ann.refused("/character edit character:Garth II ac:0", "change nothing")
    await bob("/character add name:Dan thac0:20")
    await ann.refused("/character edit character:Garth II name:DAN", "already exists")


async def test_a_second_character_is_not_the_default_and_learns_alone(table, ann):
    await ann("/character add name:Pip thac0:14 weapon:dagger henchman_of:Garth")
    assert (await ann("/attack ac:3", 1)).headline.startswith("Garth")
    await ann("/character use character:Pip")
    assert (await ann("/attack ac:3", 11)).headline.startswith("Pip")
    assert (await table.stored("Garth", "swings"), await table.stored("Pip", "swings")) == (0, 1)
    assert "Henchman of Garth" in await ann("/status")
    await ann.refused("/character edit character:Garth henchman_of:Pip", "their own henchman")


@pytest.mark.parametrize(
    "line",
    [
        "/attack ac:3 character:Garth",
        "/cast spell:fireball character:Garth",
        "/character edit character:Garth level:1",
        "/character weapon weapon:club character:Garth",
        "/character use character:Garth",
        "/character retire character:Garth",
        "/character position place:away character:Garth",
        "/character lend character:Garth player:Player2",
    ],
)
async def test_nobody_acts_for_anothers_character(ann, bob, line):
    await bob.refused(line, "Garth")


async def test_lending(ann, bob):
    await ann("/character lend character:Garth player:Player2")
    assert (await bob("/attack ac:3", 1)).headline == "Garth misses AC 3"
    assert (await ann("/attack", 1)).headline == "Garth misses AC 3"
    await bob.refused("/character lend character:Garth player:Player3", "own player")
    await bob.refused("/character retire character:Garth", "own player")
    await ann("/character lend character:Garth")
    await bob.refused("/attack ac:3 character:Garth", "not your character")


async def test_the_dm_enters_a_character_for_a_player(bob, dm):
    await dm("/character add name:Dan thac0:20 weapon:dagger player:Player2 swings:11")
    assert "11 of 32" in await bob("/attack ac:3", 1)


async def test_retiring_keeps_the_history_and_frees_the_name(ann):
    card = await ann("/attack ac:3", 11)
    await ann("/character retire character:Garth")
    assert "Garth" not in (await ann("/party")).text.split("name:")[0]
    assert "learns from it" in await ann("/history character:Garth")
    await ann.refused(ann.press(card, "Again"), "has retired")
    assert "0 of 32" in await ann("/character add name:Garth thac0:20")


async def test_weapons_of_ones_own(ann):
    await ann.refused("/character weapon weapon:Coral blade speed:3", "speed, kind and damage")
    await ann.refused("/character weapon weapon:A; B speed:3 kind:slash damage:4", "semicolons")
    await ann("/character weapon weapon:Coral blade speed:10 kind:slash damage:4 magic:2")
    card = await ann("/attack ac:10 weapon:coral", 20)
    assert card.headline == "Garth hits AC 10 for 6" and "-10 coral blade drag" in card
    await ann("/character weapon weapon:coral drop:true")
    assert "Trident · rolled" in await ann("/attack", 1)
    await ann.refused("/character weapon weapon:club drop:true", "does not carry")
    assert "Speed 0, pierce, 1d6+1" in await ann("/character weapon weapon:trident speed:0")


async def test_status_is_private_until_shared(ann, bob):
    await ann("/character edit character:Garth dexterity:17 weapon:mace")
    status = await bob("/status character:Garth")
    assert status.private
    expected = (
        "0 of 32",
        "AC 6 in the water, 4 on land",
        "-8 to hit",
        "-6 initiative",
        "-14 to hit",
        "1d6+1 damage, halved",
    )
    assert all(part in status for part in expected)
    shared = await bob.press(status, "Share")
    assert not shared.private and status.text == shared.text + "\n[Share]"


async def test_sixty_long_names_are_all_reachable(dm):
    names = [f"{'*_' * 18}{n:04}" for n in range(60)]
    await dm.press(await dm.upload("name,thac0\n" + "".join(f"{name},20\n" for name in names)), "Apply")
    page = await dm("/party")
    seen = page.text
    while "[More]" in page:
        await dm.press(page, "More")
        seen += page.text
    assert all(name in seen for name in names) and not page.private
    await dm.press(page, "Previous")
    assert "Page 2 of 3" in page
    assert len(await dm.suggested("status", "character")) == 25
    assert await dm.suggested("status", "character", "0059") == [names[59]]


async def test_history_is_paged_newest_first(ann, bob, dm):
    await bob("/character add name:Dan thac0:20")
    for face in range(1, 13):
        await ann(f"/attack ac:-5 die:{face}")
    await dm("/dm swings character:Garth add:2 reason:Trained with the tritons")

    def numbers(page):
        return [int(line.split()[0][1:]) for line in page.text.splitlines() if line.startswith("#")]

    page = await bob("/history character:Garth")
    assert numbers(page) == list(range(15, 5, -1)) and "DM · " in page and "reason: Trained" in page
    await bob.press(page, "Older")
    assert numbers(page) == [5, 4, 3, 1] and "[Older]" not in page
    await bob.press(page, "Newer")
    assert numbers(page) == list(range(15, 5, -1)) and "[Newer]" not in page


async def test_autocomplete(ann, bob, dm):
    await bob("/character add name:Zoë thac0:20")
    await ann("/attack ac:3 target:Giant Crab", 1)
    assert await bob.suggested("attack", "character") == ["Zoë"]
    assert await dm.suggested("attack", "character", "zoe") == ["Zoë"]
    assert await ann.suggested("attack", "target") == ["Giant Crab (AC 3)", "Zoë (sparring)"]
    assert (await dm.suggested("attack", "weapon", character="Garth"))[0] == "Trident (carried)"
    assert await ann.suggested("attack", "weapon", "2h") == ["Two-handed sword"]
    assert await ann.suggested("character add", "class", "mag") == ["mage", "magic-user"]
    assert "Giant Crab" in await ann("/attack target:Giant Crab (AC 3)", 1)


async def test_no_server_sees_anothers_data(table, ann):
    await ann("/attack ac:3", 11)
    other_dm, other, *_ = await table.another_server()
    assert await other_dm.suggested("status", "character") == []
    assert "Nothing has happened" in await other("/history")
    await other_dm.refused("/dm undo roll:2", "nothing numbered 2")
    await other_dm.refused("/dm swings character:Garth set:5", "no character called")
    await other("/character add name:Garth thac0:20 weapon:club")
    assert "0 of 32" in await other("/status") and "1 of 32" in await ann("/status")


async def test_the_party_lists_a_henchman_under_their_master(ann, bob):
    await bob("/character add name:Dan thac0:20")
    await ann("/character add name:Pip thac0:20 henchman_of:Garth")
    assert (await ann("/party")).text.splitlines()[1:6:2] == ["Garth · 50/50 hp", "↳ Pip", "Dan"]
    await ann("/character retire character:Garth")
    assert "↳" not in await ann("/party")
