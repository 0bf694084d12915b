"""What to tell a host whose Python does not trust the certificate that it was shown for Discord."""

import aiohttp


def not_trusted(error: aiohttp.ClientConnectorCertificateError) -> str:
    reason = getattr(error.certificate_error, "verify_message", "it was refused").rstrip(".")
    return (
        f"Python does not trust the certificate of {error.host}: {reason}. "
        'On macOS, run "Install Certificates.command" in Python\'s folder under Applications. '
        "On Linux, install the ca-certificates package. "
        "If a proxy signs this machine's traffic, set SSL_CERT_FILE in the environment to its root certificate. "
        "Check the clock too."
    )
