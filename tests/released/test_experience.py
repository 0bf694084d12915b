"""The experience that a release showed in mid-fight is what that fight gives when it ends."""

import re

import pytest

from tests.released.pins import Pin


def experience_in(text):
    return re.findall(r"([\d,]+) XP", text)


@pytest.mark.parametrize("label", ["c824b5f", "9094e7e"])
async def test_it_is_all_there_once_the_fight_ends(label, source, tmp_path):
    pin = Pin(label, corrected={})
    views = {command: then for command, then in pin.record["views"].items() if experience_in(then)}
    assert "/dm recap" in views
    async with pin.open(source, tmp_path) as table:
        await table.dm("/fight end")
        for command, then in views.items():
            assert experience_in((await table.dm(command)).text) == experience_in(then), command
