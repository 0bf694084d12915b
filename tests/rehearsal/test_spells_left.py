"""A rehearsal begins with the spells that are left, and a warm-up gives them back."""

from bot.cogs.rehearsal import plays
from rules import Style
from tests.combat.scenes import character
from tests.rehearsal.stages import group, stage_of


def findings(monkeypatch, used):
    """The mage can win only by her one missile, since nothing else hits the eel and it does no harm."""
    monkeypatch.setattr(plays, "MARGIN", 70)
    mage = character("Ilse", character_class="mage", level=1, spells=("Magic missile",), used=used, swings=31)
    mage.style = Style.NONE
    eel = group("Eel", 1, damage="0", ac=-20)
    return plays.rehearse(stage_of([mage], eel, warm_up=(eel,)), lambda _: None)


def test_a_spell_that_is_left_is_cast(monkeypatch):
    assert findings(monkeypatch, {}).today.wins == 2


def test_one_that_is_used_up_is_cast_only_after_a_warm_up(monkeypatch):
    found = findings(monkeypatch, {"Magic missile": 1})
    assert found.today.wins == 0
    assert [score.wins for score in found.after_warm_ups.values()] == [2] * len(plays.WARM_UPS)
