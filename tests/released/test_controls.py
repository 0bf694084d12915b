"""Buttons and menus outlive the release that posted them. Each id here is one of 168eebf, on its own database."""

import pytest
from simcord import InteractionResult, interactions

from tests.released.kept import exported, line_with, numbers_in, read_state, rows_of, use_control
from tests.released.playing import campaign_file
from tests.table import Answer

ROUTES = (
    "again why undo share party chart older newer next order secrets panel actor target strike paste apply export erase"
)
MODAL_SUBMIT, TEXT_INPUT, LABEL = 5, 4, 18


@pytest.fixture
def label():
    return "168eebf"


@pytest.fixture
def use(release, old):
    return lambda route, *dice: use_control(old, release["controls"][route], *dice)


@pytest.fixture
def changes(release, old):
    async def since_the_release():
        state = await read_state(old, release["cast"])
        return {key: value for key, value in state.items() if value != release["state"][key]}

    return since_the_release


def chosen(answer):
    items = [item for row in answer.message.components for item in row.children]
    return " ".join(option.label for item in items for option in getattr(item, "options", ()) if option.default)


def test_the_first_snapshot_has_an_id_of_every_route(release):
    assert all(release["controls"][route]["id"].split(":")[1] == route for route in ROUTES.split())


async def test_again_works_once(use, changes):
    assert not (await use("again", 18, 4)).private
    assert (await use("again")).private
    assert await changes() == {"Shark: wounds": 12}


async def test_why(use):
    why = await use("why")
    assert why.private and "Rufus" in why and {15, 14} <= set(numbers_in(why.text))


async def test_undo(use, changes):
    await use("undo")
    assert await changes() == {"Shark: wounds": 4}


async def test_share(use):
    sheet = await use("share")
    assert not sheet.private and "Rufus" in sheet and {31, 44} <= set(numbers_in(sheet.text))


async def test_party(use):
    page = await use("party")
    assert "Sailor 21" in page and "Sailor 01" not in page


async def test_chart(use):
    (picture,) = (await (await use("chart")).files()).values()
    assert picture.startswith(b"\x89PNG")


@pytest.mark.parametrize(("route", "page"), [("older", 1), ("newer", 0)])
async def test_history_pages(release, use, route, page):
    top = int(rows_of(release["exports"]["home"]["history.csv"])[-1]["number"]) - 10 * page
    lines = (await use(route)).text.splitlines()
    leading = {numbers_in(line)[0] for line in lines if numbers_in(line)}
    assert {top, top - 1, top - 2} <= leading and top + 1 not in leading


async def test_next_works_once(use, changes):
    await use("next")
    assert (await use("next")).private
    assert await changes() == {"up": "Rufus"}


async def test_order(release, use):
    order = await use("order")
    assert order.private
    for row in release["order"]:
        assert row["numbers"][0] in numbers_in(line_with(row["name"], order.text))


async def test_secrets(release, use):
    secrets = await use("secrets")
    assert secrets.private
    for name, numbers in release["foes"].items():
        assert set(numbers) <= set(numbers_in(line_with(name, secrets.text)))


async def test_panel(use):
    panel = await use("panel")
    assert panel.private and "Kraken" in chosen(panel)


@pytest.mark.parametrize("route", ["actor", "target", "strike", "unheard_of"])
async def test_an_unknown_control_gets_one_private_answer_and_changes_nothing(release, old, route):
    control = release["controls"].get(route, {"server": "home", "id": f"sl:{route}:1@1"})
    before = await campaign_file(old.dm)
    answer = await use_control(old, control)
    assert answer.private and answer.result.followups == []
    assert "no longer works. Use the command again" in answer and answer.message.components == []
    assert await campaign_file(old.dm) == before


async def test_paste(old, use):
    box = (await use("paste")).result
    preview = Answer(old, await old.dm.member.submit_modal(box, {"text": "Danica 12"}))
    assert "Danica" in preview and 12 in numbers_in(preview.text)


async def test_a_paste_box_that_was_open_during_the_upgrade(release, old, changes):
    box = release["controls"]["paste box"]
    rows = [
        {"type": LABEL, "component": {"type": TEXT_INPUT, "custom_id": field, "value": value}}
        for field, value in zip(box["fields"], ["Danica 12", "Found a page"], strict=True)
    ]
    record, payload = interactions.base_payload(
        old.env.backend,
        type=MODAL_SUBMIT,
        channel_id=old.server.channel.id,
        guild_id=old.server.guild.id,
        user_id=old.dm.id,
        data={"custom_id": box["id"], "components": rows},
    )
    old.env.backend.emit("INTERACTION_CREATE", payload)
    await old.env.settle()
    await old.dm.press(Answer(old, InteractionResult(old.env, record)), "Apply")
    assert await changes() == {"Danica: swings": 12}
    assert "Found a page" in await old.dm("/history")


async def test_export(old, use):
    assert await exported(await use("export")) == await exported(await old.dm("/dm export"))


async def test_erase_takes_only_its_own_server(old, use):
    await use("erase")
    home, elsewhere = [await exported(await dm("/dm export")) for dm in old.dms.values()]
    assert rows_of(home["party.csv"]) == rows_of(home["history.csv"]) == []
    assert "Sailor 21" in elsewhere["party.csv"]
