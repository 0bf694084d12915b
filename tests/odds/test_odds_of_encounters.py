"""/odds weighs one kind of foe, so it sends a prepared encounter to a rehearsal."""


async def test_a_prepared_encounter_is_refused_unless_a_creature_has_its_name(ann, dm):
    for name in ("Wreck", "Barracuda"):
        await dm(f"/fight add creature:Shark hp:9 encounter:{name}")
    await dm.refused("/odds target:wreck", "/fight rehearse name:Wreck")
    await dm.refused("/odds target:Barracuda (prepared)", "/fight rehearse name:Barracuda")
    assert "prepared" not in await dm("/odds target:Barracuda")
