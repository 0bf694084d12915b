"""An action reads no more for the foes that have left, and still knows of those that bear on it."""

import pytest

from bot.store.ledger import Ledger


@pytest.fixture
async def fight(dm):
    await dm("/character add name:Garth class:fighter level:7 ac:4 hp:52 weapon:trident")
    await dm("/fight start", 10)


async def come_and_go(dm, how, count=20):
    await dm(f"/fight add creature:Raider ac:5 hd:1 count:{count} hp:9", 1)
    if how == "fled":
        await dm("/fight morale creature:raiders", *[100] * count)
    else:
        await dm("/dm undo" if how == "undone" else "/fight remove name:raiders")


@pytest.mark.parametrize("how", ["removed", "fled", "undone"])
async def test_the_rows_that_an_action_reads_do_not_grow_with_those_who_left(table, dm, fight, monkeypatch, how):
    rows, select = [], Ledger._select

    def counting(*arguments):
        found = select(*arguments)
        rows.extend(found)
        return found

    async def read_by(deed):
        rows.clear()
        await deed
        return len(rows)

    async def costs():
        alone = await read_by(dm("/attack character:Garth ac:3 die:1"))
        await dm("/fight add creature:Raider ac:5 hd:1 hp:9", 1)
        by_fragment = await read_by(dm("/attack character:Gar target:rai die:1"))
        suggesting = await read_by(dm.suggested("attack", "target", "ra"))
        await dm("/fight remove name:rai")
        return alone, by_fragment, suggesting

    monkeypatch.setattr(Ledger, "_select", counting)
    await come_and_go(dm, how)
    await costs()
    before = await costs()
    for _ in range(3):
        await come_and_go(dm, how)
    assert await costs() == before
    assert 0 < min(before) <= max(before) < 20
    left = "SELECT count(*) FROM records WHERE kind = 'foe' AND NOT listed"
    assert await table.sql(left) == [(83,)]


@pytest.mark.parametrize("how", ["removed", "fled", "undone"])
async def test_one_who_left_keeps_its_name_and_its_number(dm, fight, how):
    await come_and_go(dm, how, 12)
    assert "Raider 13" in await dm("/fight add creature:Raider ac:5 hd:1 hp:9", 1)
    for typed in ("Raider 12", "raider12", "RAIDER 12 (hurt)"):
        answer = await dm("/attack character:Garth", target=typed)
        assert ("Raider 12 has fled" if how == "fled" else "Raider 12 has left the fight") in answer


async def test_those_who_fled_earlier_count_towards_half_of_their_kind(dm, fight):
    await dm("/fight add creature:Raider ac:5 hd:1 count:4 hp:9", 1)
    await dm("/fight morale creature:Raider 1", 100)
    assert (await dm("/fight morale")).private
    await dm("/fight morale creature:Raider 2", 100)
    assert not (await dm("/fight morale", 1, 1)).private
