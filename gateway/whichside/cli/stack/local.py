"""`whichside serve`: Redis, the services, a worker and the gateway, joined by private sockets."""

import http.client
import logging
import os
import ssl
import sys
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from whichside.cli.stack import site
from whichside.cli.stack.supervisor import Child, stop
from whichside.common import telemetry
from whichside.common.errors import UnavailableError
from whichside.common.lifecycle import stop_event
from whichside.common.procedures import SERVICES
from whichside.common.settings import Settings, check_exposure, read_settings, variable
from whichside.jobs.health import check_room

TICK_S = 0.2
MOST_FAILED_STARTS = 3
REDIS_MEMORY = "2gb"

log = logging.getLogger(__name__)


def serve(host: str, port: int, data_dir: Path, replicas: Mapping[str, int]) -> None:
    settings = read_settings()
    check_exposure(host, settings)
    site.check_programs()
    site.check_port(host, port)
    telemetry.start_logs("supervisor", settings)
    stopping = stop_event()
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    url = f"{'https' if settings.tls_cert else 'http'}://{address}"
    with site.locked(data_dir) as lock, site.socket_folder(data_dir) as sockets:
        tiers = [[_redis(data_dir, sockets, lock)], *_parts(address, data_dir, sockets, replicas)]
        check_room(settings.model_copy(update={"redis_folder": str(data_dir / "redis")}))
        log.info("starting")
        is_ready = False
        try:
            while not stopping.is_set():
                for child in chain(*tiers):
                    child.keep_running()
                    if not is_ready and child.failures >= MOST_FAILED_STARTS:
                        where = data_dir / "redis/redis.log" if child.name == "redis" else "the log"
                        raise UnavailableError(f"{child.name} cannot start: {where} says why")
                if not is_ready and (is_ready := _is_ready(host, port, settings)):
                    print(f"Whichside is ready at {url}, and its API at {url}/docs", flush=True)
                stopping.wait(TICK_S)
        finally:
            log.info("stopping")
            stop(tiers, grace_s=settings.drain_s + 5)


def _redis(data_dir: Path, sockets: Path, lock: int) -> Child:
    folder = data_dir / "redis"
    folder.mkdir(mode=0o700, exist_ok=True)
    for draft in folder.glob("temp-*.aof"):  # Of a rewrite that was killed. It holds requests.
        draft.unlink()
    options = {
        "port": 0,
        "unixsocket": sockets / "redis.sock",
        "unixsocketperm": 700,
        "dir": folder.resolve(),
        "logfile": "redis.log",
        "appendonly": "yes",
        "appendfsync": "always",
        "save": "",
        "maxmemory": REDIS_MEMORY,
    }
    words = chain(*((f"--{name}", str(value)) for name, value in options.items()))
    # Redis holds the lock too, in case it outlives the supervisor.
    return Child("redis", ["redis-server", *words], os.environ, keep_open=(lock,))


def _parts(
    address: str, data_dir: Path, sockets: Path, replicas: Mapping[str, int]
) -> list[list[Child]]:
    paths = {
        service: [f"{sockets}/{service}-{n}.sock" for n in range(replicas.get(service, 1))]
        for service in SERVICES
    }
    shared = {f"{service}_address": f"unix:{','.join(paths[service])}" for service in SERVICES}
    shared["redis_url"] = f"unix://{sockets}/redis.sock"
    shared["redis_folder"] = str(data_dir.resolve() / "redis")
    # Private sockets need no credentials, and one metrics port cannot serve every part.
    shared |= dict.fromkeys(["redis_password", "service_token", "tls_ca", "metrics_listen"], "")

    def child(part: str, **own: str) -> Child:
        environment = {variable(name): value for name, value in (shared | own).items()}
        # -P keeps files in the current folder from shadowing modules.
        command = [sys.executable, "-P", "-m", "whichside.cli.main", "run", part]
        return Child(part, command, {**os.environ, **environment})

    inner = {"tls_cert": "", "api_key": ""}
    return [
        [child(s, listen=f"unix:{path}", **inner) for s in SERVICES for path in paths[s]],
        [child("worker", **inner) for _ in range(replicas.get("worker", 1))],
        [child("gateway", listen=address)],
    ]


def _is_ready(host: str, port: int, settings: Settings) -> bool:
    connection = http.client.HTTPConnection(host, port, timeout=1)
    if settings.tls_cert:  # The certificate is for clients: it need not name this address.
        unverified = ssl._create_unverified_context()
        connection = http.client.HTTPSConnection(host, port, timeout=1, context=unverified)
    try:
        connection.request("GET", "/readyz")
        return connection.getresponse().status == http.HTTPStatus.OK
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
