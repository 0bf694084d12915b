"""A loopback server whose certificate nobody vouches for, as Discord looks to a Python with no root certificates."""

import asyncio
import shutil
import ssl
import subprocess

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from tests.loopback.forked import ForkedBot
from tests.loopback.process import Bot

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
OVER_TLS = "tests.loopback.over_tls"


@pytest.fixture
async def server(tmp_path):
    """It refuses every token, which only a client that trusts it can find out."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out root.pem -days 2"
    names = "-subj /CN=loopback -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), *names.split()], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "root.pem", tmp_path / "key.pem")

    async def refuse(_):
        return web.json_response({"code": 0, "message": "401: Unauthorized"}, status=401)

    listening = RawTestServer(refuse, host="127.0.0.1")
    await listening.start_server(ssl=context)
    yield listening
    await listening.close()


@pytest.mark.parametrize("command", ["run", "doctor"])
async def test_the_certificate_is_named_as_the_cause(server, tmp_path, command):
    bot = ForkedBot(server, tmp_path, OVER_TLS)
    await bot.launch(arguments=(command,))
    assert await asyncio.wait_for(bot.process.wait(), 60) == 1
    assert "does not trust the certificate of 127.0.0.1: self" in bot.log and "SSL_CERT_FILE" in bot.log
    assert "firewall" not in bot.log and "Traceback" not in bot.log


async def test_the_advice_works(server, tmp_path):
    said = await Bot(server, tmp_path, OVER_TLS).refuses_to_start(SSL_CERT_FILE=str(tmp_path / "root.pem"))
    assert "Discord refused the token" in said
