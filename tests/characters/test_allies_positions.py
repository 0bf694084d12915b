async def test_the_dms_party_takes_its_allies_along(table, ann, dm):
    await dm("/fight start")
    await dm("/fight add creature:Guide ac:5 hp:9 ally:true")
    assert "Garth, Guide are out of the water" in await dm("/character position character:party place:dry")
    assert await table.stored("Guide", "position") == "dry"
    await dm("/dm undo")
    assert "The DM moves Guide" in await ann("/character position character:party rank:rear")
    assert "The DM moves Guide" in await dm("/character position character:party place:away")
    assert [await table.stored("Guide", field) for field in ("position", "rank")] == ["water", "front"]
