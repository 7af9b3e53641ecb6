"""What `whichside serve` and `whichside run` say when they cannot start."""

import socket
import subprocess

import pytest
from real_stack import WHICHSIDE, clean_environment, free_port


def complaint(*arguments: str, environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(
        [*WHICHSIDE, *arguments],
        env=environment or clean_environment(),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode in (2, 3), done.stderr
    (line,) = (line for line in done.stderr.splitlines() if not line.startswith("{"))
    return line


def test_missing_programs_are_named_with_how_to_install_them(tmp_path):
    text = complaint("serve", environment=clean_environment() | {"PATH": str(tmp_path)})
    assert "redis-server or swipl" in text
    assert "install redis" in text
    assert "swi-prolog" in text


def test_an_address_beyond_loopback_needs_a_key():
    assert "WHICHSIDE_API_KEY" in complaint("serve", "--host=0.0.0.0")


def test_a_grpc_port_needs_a_token():
    environment = clean_environment(listen=f"127.0.0.1:{free_port()}")
    assert "WHICHSIDE_SERVICE_TOKEN" in complaint("run", "complog", environment=environment)


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in complaint("serve", f"--port={port}")


def test_two_servers_cannot_share_a_data_folder(stack):
    text = complaint("serve", f"--port={free_port()}", f"--data-dir={stack.data_dir}")
    assert "another server" in text
    assert stack.http.get("/readyz").is_success


def test_a_part_that_cannot_start_ends_the_server(tmp_path):
    folder = tmp_path / "redis" / "appendonlydir"
    folder.mkdir(parents=True)
    (folder / "appendonly.aof.manifest").write_text("damaged")
    assert "redis.log" in complaint("serve", f"--port={free_port()}", f"--data-dir={tmp_path}")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"queue_limit": "many"}, "WHICHSIDE_QUEUE_LIMIT"),
        ({"api_key": " , "}, "WHICHSIDE_API_KEY: it must hold"),
        ({"api_key": "clé"}, "in ASCII"),
    ],
)
def test_a_bad_setting_is_named(settings, named):
    assert named in complaint("serve", environment=clean_environment(**settings))
