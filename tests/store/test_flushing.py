import asyncio


async def test_a_flush_that_a_shutdown_cancels_still_saves_where_cards_were_posted(table, ann):
    card = await ann("/attack ac:3")
    flushing = asyncio.create_task(table.store.flush())
    await asyncio.sleep(0)
    flushing.cancel()
    await asyncio.wait([flushing])
    await table.store.flush()
    assert await table.sql("SELECT message_id FROM actions WHERE kind = 'attack'") == [(card.message.id,)]
