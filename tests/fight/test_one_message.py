"""A tap's card and the next call in one message, and the panel's ranks and targets."""

import pytest

from tests.table import parts_of

pytestmark = pytest.mark.usefixtures("fight")


@pytest.fixture
async def tap(dm, bob):
    """Vladimir misses the shark, and Garth is up."""
    return await bob.press(await dm("/fight next"), "Attack Shark", 2)


def rows(message):
    return [[button.label for button in row.children] for row in message.components]


async def test_the_result_comes_first_and_the_call_has_its_own_row_and_pings(ann, tap):
    (message,) = tap.messages
    card, call = message.embeds
    assert "Vladimir" in card.title and call.description.startswith("**Garth** is up")
    assert message.content == f"<@{ann.id}>" and [user.id for user in message.mentions] == [ann.id]
    assert rows(message) == [["Attack Shark", "My turn", "Next"], ["Again", "Why?", "Undo"]]


async def test_a_fix_after_a_restart_marks_the_card_and_keeps_the_call(table, dm, ann, tap):
    card, call = map(table.text_of, parts_of(tap.message))
    await table.restart()
    await dm(f"/dm fix roll:{tap.number} bonus:1")
    fixed, kept = map(table.text_of, parts_of(tap.message))
    assert fixed != card and kept == call
    assert "Shark is up" in await ann.press(tap, "Attack Shark", 2, 2)


async def test_an_undo_that_takes_the_turn_back_drops_the_call_and_posts_the_right_one(dm, tap):
    undone = await dm.press(tap, "Undo")
    assert "Vladimir is up" in undone and "Garth is up" not in tap and rows(tap.message) == [["Why?"]]


async def test_the_panel_changes_rank_and_says_first_that_the_turn_is_used(table, bob, tap):
    panel = await bob.press(table.tracker, "My turn")
    assert panel.text.splitlines()[1] == "This round's turn is already used."
    assert "Vladimir falls back" in await bob.press(panel, "Fall back")
    assert await table.stored("Vladimir", "rank") == "rear"
    await bob.refused(bob.press(panel, "Fall back"), "already in the rear")
    await bob.press(await bob.press(table.tracker, "My turn"), "Step up")
    assert await table.stored("Vladimir", "rank") == "front"


async def test_a_helpless_foe_is_the_first_target(table, dm, bob):
    await dm("/fight add creature:Eel ac:9 hp:30 thac0:20 damage:1", 1)
    await dm("/effect add name:Held on:Eel rounds:5")
    assert "[Attack Eel]" in await dm("/fight next")
    panel = await bob.press(table.tracker, "My turn")
    assert "(•) At Eel" in panel and panel.text.index("At Eel") < panel.text.index("At Shark")
    assert "already used" not in panel
