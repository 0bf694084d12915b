"""What the cards of a first evening say to those who have not read the manual."""

import pytest
from simcord.preview._markdown import markdown_summary, markdown_tokens


def test_the_offline_page_shows_a_command_by_its_name():
    assert markdown_summary(markdown_tokens("Use </dm import:12>.", "embed_description")) == "Use /dm import."


async def test_a_shared_message_pings_above_and_leads_with_the_calls_buttons(table, fight, dm, bob):
    message = (await bob.press(await dm("/fight next"), "Attack Shark", 2)).message
    assert message.content == f"<@{table.ann.member.id}>" and "<@" not in message.embeds[1].description
    call, card = (row.children for row in message.components)
    assert [button.label for button in (*call, *card) if button.style.name == "primary"] == ["Attack Shark"]
    assert (call[0].label, card[0].label) == ("Attack Shark", "Again")


async def test_a_player_is_told_how_to_get_a_character_that_nobody_plays(dm, bob):
    await dm.press(await dm.upload(b"name,swings\nEsme,3\n"), "Apply")
    for line in ("/swing", "/swing character:Esme"):
        assert "/character edit character:Esme player:@Player2" in await bob.refused(line, "Nobody plays Esme yet")
    await dm("/character edit character:Esme player:@Player2")
    assert "4 of 32" in await bob("/swing")


async def test_help_begins_with_a_way_to_add_a_whole_party(bob):
    assert "/dm import" in await bob("/help")


async def test_the_rules_are_answered_in_the_buttons_words(dm):
    asked = await dm("/character add name:Esme")
    assert "only count swings, choose Adaptation" in asked
    answer = await dm.press(asked, "Adaptation")
    assert "plays by Adaptation" in answer and "combined" not in answer


async def test_an_undone_swing_is_marked_void_until_it_is_redone(table, ann, dm):
    card = await ann("/swing")
    number = card.number
    await dm("/dm undo")
    assert card.headline == f"#{number} is void" and "[" not in card.text
    await dm("/dm redo")
    assert card.headline == "Garth: +1 successful swing, by hand"


async def test_a_swing_by_hand_counts_in_the_chart_and_at_the_end_of_a_fight(fight, ann, dm):
    await ann("/swing count:3")
    chart = await ann.press(await ann("/party"), "Chart")
    assert "3 of 32" in chart.message.attachments[0].description
    assert "**Garth**: +3 successful swings, 3 of 32" in (await dm("/fight end")).message.embeds[0].description


async def test_a_character_with_only_a_name_is_called(bob, dm):
    await bob("/character add name:Esme")
    await dm("/fight start", 8)
    await dm("/fight add creature:Shark", 8, 8, 4, 10)
    call = await dm("/fight next")
    assert call.text == "Esme is up, @Player2.\n[My turn] [Next]"


@pytest.mark.parametrize("names", ["Ann\nBo Peep\nCyra", "Ann, Bo Peep, Cyra"])
async def test_a_paste_of_bare_names_adds_them_and_says_how_to_give_them_players(table, dm, names):
    preview = await dm.paste(names)
    assert preview.headline == "This import adds 3 characters"
    assert "Nobody plays Ann, Bo Peep, Cyra yet" in await dm.press(preview, "Apply")
    await dm.refused(dm.paste("Ann\nDax"), "is not a tally")
