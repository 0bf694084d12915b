async def test_erase_offers_the_export_and_then_leaves_nothing(table, ann, dm, fight):
    other_dm, *_ = await table.another_server()
    await other_dm("/character add name:Survivor thac0:20")
    card = await ann("/attack target:Shark", 11)
    await dm.paste("Garth 5")
    prompt = await dm("/dm erase")
    assert prompt.private and b"Garth" in (await (await dm.press(prompt, "Export first")).files())["party.csv"]
    assert "erased" in await dm.press(prompt, "Erase everything")
    for name in ("records", "actions", "entries", "shares", "trackers", "drafts"):
        assert await table.sql(f"SELECT * FROM {name} WHERE campaign_id = 1") == []
    assert "Survivor" in await other_dm("/party")
    await ann("/character add name:Newcomer thac0:20")
    await ann.refused(ann.press(card, "Again"), "no longer in this campaign")
    await dm.refused(dm.press(prompt, "Erase everything"), "already been erased")
    assert [file.name for file in table.path.parent.iterdir() if b"Vladimir" in file.read_bytes()] == []
