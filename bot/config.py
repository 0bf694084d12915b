"""Settings, from the environment or a `.env` file."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import Fatal

LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"], BeforeValidator(str.upper)]


class Config(BaseSettings):
    # utf-8-sig, because Notepad may begin the file with a byte order mark.
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: SecretStr | None = None
    sealegs_database: Path = Path("sealegs.db")
    sealegs_guild_id: Annotated[int, Field(gt=0, lt=2**63)] | None = None
    sealegs_log_level: LogLevel = "INFO"
    sealegs_commands_per_minute: Annotated[int, Field(ge=0)] = 120

    @property
    def token(self) -> str:
        return self.discord_token.get_secret_value().strip() if self.discord_token else ""

    @property
    def database(self) -> Path:
        return self.sealegs_database.expanduser()


def load_config() -> Config:
    try:
        return Config()
    except ValidationError as invalid:
        # Without the value, in case a token was pasted on the wrong line.
        error = invalid.errors()[0]
        raise Fatal(f"{str(error['loc'][0]).upper()} is not valid: {error['msg']}.") from None
    except (OSError, UnicodeError) as error:
        raise Fatal(f"The .env file cannot be read ({type(error).__name__}). Save it as UTF-8.") from None
