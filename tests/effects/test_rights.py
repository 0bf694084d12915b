"""Who may put an effect on, and who may end it."""

import pytest

pytestmark = pytest.mark.usefixtures("fight")


async def test_renewing_does_not_change_who_may_end_it(table, ann, bob):
    await bob("/effect add name:Bless on:Vladimir rounds:2")
    assert "renewed" in await ann("/effect add name:Bless on:Vladimir rounds:9")
    await ann.refused("/effect remove name:Bless", "Only the DM")
    await bob("/effect remove name:Bless")
    assert "Bless" not in table.board


@pytest.mark.parametrize("dm_first", [True, False])
async def test_a_player_cannot_end_what_the_dm_put_on_by_putting_it_on_too(ann, dm, dm_first):
    for person in (dm, ann) if dm_first else (ann, dm):
        await person("/effect add name:Netted on:Garth")
    await ann.refused("/effect remove name:Netted", "Only the DM")


@pytest.mark.parametrize("name", ["Held", "Curse", "Poisoned", "Slow"])
async def test_only_the_dm_hinders_anothers_character(ann, name):
    await ann.refused(f"/effect add name:{name} on:Vladimir", "Only the DM, or their own player")
    assert f"{name} is on Garth" in await ann(f"/effect add name:{name}")


@pytest.mark.parametrize("giver", ["bob", "cy"])
async def test_an_owner_ends_what_any_player_put_on_their_character(table, ann, giver):
    borrower = getattr(table, giver)
    await ann("/character lend character:Garth", player=borrower.member)
    await borrower("/effect add name:Held on:Garth")
    await ann("/character lend character:Garth")
    await borrower("/effect add name:Bless on:Garth")
    for name in ("Held", "Bless"):
        assert "is removed" in await ann(f"/effect remove name:{name}")
