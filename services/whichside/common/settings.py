"""What a server process reads from its environment: `drain_s` is WHICHSIDE_DRAIN_S."""

import ipaddress
from typing import Annotated, Literal

from pydantic import Field, FilePath, PositiveInt, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from whichside.common.errors import InvalidInputError
from whichside.common.validation import describe

Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WHICHSIDE_", env_ignore_empty=True, frozen=True)

    listen: str = ""
    metrics_listen: str = ""
    redis_url: str = Field(default="", repr=False)
    redis_password: str = Field(default="", repr=False)
    redis_folder: str = ""
    """Where Redis keeps its files, if that is on this machine."""
    synthesis_address: str = ""
    transducer_address: str = ""
    ilp_address: str = ""
    dreaming_address: str = ""
    complog_address: str = ""

    api_key: str = Field(default="", repr=False)
    """Keys, parted by commas."""
    service_token: str = Field(default="", repr=False)
    tls_cert: FilePath | None = None
    tls_key: FilePath | None = None
    tls_ca: FilePath | None = None

    max_body_mb: PositiveInt = 64
    queue_limit: PositiveInt = 1000
    retention_s: Seconds = 24 * 3600
    erase_s: Seconds = 120
    lease_s: Seconds = 10
    patience_s: Seconds = 10
    drain_s: Seconds = 10
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("api_key")
    @classmethod
    def _usable(cls, keys: str) -> str:
        """Blanks alone would leave the server open, and a header can carry only ASCII."""
        if keys and not (keys.isascii() and keys.replace(",", " ").strip()):
            raise ValueError("it must hold at least one key, in ASCII")
        return keys

    @property
    def api_keys(self) -> list[str]:
        return self.api_key.replace(",", " ").split()

    def required(self, name: str) -> str:
        if value := getattr(self, name):
            return str(value)
        raise InvalidInputError(f"{variable(name)} must be set")


def variable(name: str) -> str:
    return f"WHICHSIDE_{name.upper()}"


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = [{**fault, "loc": [variable(str(fault["loc"][0]))]} for fault in error.errors()]
        raise InvalidInputError(describe(faults)) from error


def host_and_port(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal():
        raise InvalidInputError(f"{address!r} is not an address of the form host:port")
    return host.strip("[]"), int(port)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_exposure(host: str, settings: Settings) -> None:
    if not is_loopback(host) and not settings.api_keys:
        raise InvalidInputError(
            f"other machines could reach {host}, so WHICHSIDE_API_KEY must be set"
        )
