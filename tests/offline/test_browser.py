"""The page of a real `sealegs play`, in Chromium."""

import asyncio
import os
import re
import sys

import pytest
from playwright.async_api import expect

from tests.browser import browser_tab, find_chromium, settle
from tests.loopback.process import clean_environment

pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or not (find_chromium() or os.environ.get("CI")), reason="needs Chromium and a terminal"
)


@pytest.fixture
async def playing(tmp_path):
    """The page's address, and a way to type at the prompt. The page is only served to a terminal."""
    keyboard, terminal = os.openpty()
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-uc", "import sys; from bot.app.cli import main; sys.exit(main())", "play", "--no-browser"),
        stdin=terminal,
        stdout=asyncio.subprocess.PIPE,
        cwd=tmp_path,
        env=clean_environment(),
    )

    async def until_prompt():
        return (await asyncio.wait_for(process.stdout.readuntil(b"Player1> "), 60)).decode()

    async def type_line(line):
        os.write(keyboard, f"{line}\n".encode())
        return await until_prompt()

    try:
        yield re.search(r"http://127\.0\.0\.1\S+", await until_prompt())[0], type_line
    finally:
        process.terminate()
        assert await asyncio.wait_for(process.wait(), 30) == 0
        os.close(keyboard)
        os.close(terminal)


async def test_an_attack_is_played_in_the_page(playing):
    address, type_line = playing
    async with browser_tab(1280, 1400) as tab:
        await tab.goto(address)
        channel = tab.locator("#channel-message-list")
        await expect(channel).to_contain_text("Shark")
        await settle(tab)
        await tab.locator("#channel-composer-input").press_sequentially("/attack")
        await tab.get_by_role("option").filter(has_text="/attack").first.click()
        await tab.get_by_role("option", name="target").click()
        await tab.keyboard.type("shar")
        await settle(tab)
        await tab.get_by_role("option", name="Shark (hurt)").click()
        await tab.get_by_role("button", name="more").last.click()
        await tab.get_by_role("option", name="die").click()
        await tab.keyboard.type("10")
        await settle(tab)
        await tab.get_by_role("button", name="Send").click()
        await expect(channel).to_contain_text("Garth misses Shark, but learns from it")
        await settle(tab)
        again = channel.get_by_role("button", name="Again")
        cards = await again.count()
        await again.last.click()
        await expect(again).to_have_count(cards + 1)
        assert "Garth misses Shark, but learns from it" in await type_line("/history")
