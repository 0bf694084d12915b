"""A stat line's `ML 8` is offered for a check like any other morale, and is shown to the DM instead of rolled."""


async def test_half_losses_offer_the_button_which_shows_the_score_in_private(table, fight, ann, dm):
    await dm("/fight add", 1, creature="4 reavers: AC 7; HD 2; hp 5 each; D 1; ML 8")
    halved = await dm("/damage amount:5 on:Reaver 1-2")
    assert "The reavers have lost half their number" in halved
    await dm.refused(dm.press(halved, "Morale"), "Reaver 3, 4: morale 8.")
    await dm.refused("/fight morale", "Reaver 3, 4: morale 8.")
    assert "morale 8" not in table.seen_by(ann)
