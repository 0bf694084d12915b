"""Nobody in a rehearsal holds on to a useless weapon while carrying one that works."""

import pytest

from tests.understudy import details

pytestmark = pytest.mark.usefixtures("few_plays")

WISP = "Wisp: AC 9; hp 1; SD +1 or better weapon to hit"


@pytest.fixture
async def ada(dm):
    await dm("/character add name:Ada class:fighter level:9 ac:4 hp:35 weapon:mace, dagger +1")


async def test_a_magic_weapon_is_drawn_only_where_it_is_needed(ada, dm):
    card = await details(dm, "/fight rehearse", name=WISP)
    assert "Today: wins 100%" in card and "Changing to a weapon that works: Ada (dagger)." in card
    assert "Changing" not in await details(dm, "/fight rehearse name:Sprat: AC 9; hp 1")


async def test_it_is_drawn_in_a_running_fight_too(ada, dm):
    await dm("/fight start")
    await dm("/fight add", creature=WISP)
    await dm("/attack character:Ada target:Wisp weapon:mace")
    assert "Today: wins 100%" in await dm("/fight rehearse")


async def test_a_forbidden_weapon_is_put_away(ada, dm):
    await dm("/dm setup weapons:stabbing")
    card = await details(dm, "/fight rehearse name:Sprat: AC 9; hp 1")
    assert "Today: wins 100%" in card and "Ada (dagger)" in card and "cannot be used underwater" not in card
