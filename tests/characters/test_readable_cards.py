"""What the cards say of a second bonus, and how they keep long lists readable."""

from bot.ui.reply import GAP
from tests.understudy import details, findings

REPLACED = "The bonus against sahuagin takes the place of the usual +1."


async def test_why_says_when_the_second_bonus_replaced_the_first(ann):
    await ann("/character weapon weapon:trident +1/+3 vs sahuagin")
    assert REPLACED in await ann.press(await ann("/attack ac:5 target:Sahuagin", 10), "Why?")
    assert REPLACED not in await ann.press(await ann("/attack ac:5 target:Shark", 10), "Why?")


async def test_a_second_bonus_with_no_first_replaces_nothing(ann):
    await ann("/character weapon weapon:trident against:sahuagin +3")
    assert "+3 against sahuagin\n" in await ann("/status")


async def test_an_empty_line_parts_one_effect_from_the_next(ann):
    await ann("/effect add name:Bless")
    await ann("/effect add name:Haste")
    assert (await ann("/effect list")).message.embeds[0].description.count(f"\n{GAP}\n✨") == 1


async def test_a_rehearsal_says_once_what_it_left_out_for_several(ann, dm, understudy):
    understudy.findings = findings(38, 88, left_out=[("Odile", "spells"), ("Shark", "Frenzy"), ("Mage", "spells")])
    assert "Left out for Mage, Odile: spells.\nLeft out for Shark: Frenzy." in await details(
        dm, "/fight rehearse name:shark"
    )
