"""What the table is told of those who cannot act."""


async def test_each_of_the_fallen_is_passed_over_by_name_once(table, fight, dm):
    await dm.press(table.tracker, "Next")
    await dm("/damage amount:60 on:Shark")
    lines = [line for line in (await dm("/damage amount:60 on:party")).text.splitlines() if "passed over" in line]
    assert "".join(lines).count("Garth") == 1


async def test_a_hold_with_no_end_is_not_folded_in_with_the_rings(table, fight, dm):
    for name, bearer in (("Held", "Garth"), ("Free action", "Vladimir"), ("Water breathing", "Vladimir")):
        await dm(f"/effect add name:{name} on:{bearer}")
    assert "Held on Garth (cannot act" in table.board and "Until removed: Free action" in table.board
