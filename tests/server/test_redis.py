"""The gateway and the worker beside a Redis that is set up wrongly, or cannot write."""

import resource
import shutil
import signal
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
import redis
from real_stack import WHICHSIDE, clean_environment, eventually, free_port

from whichside.common.errors import UnavailableError
from whichside.common.procedures import SERVICES
from whichside.common.settings import Settings
from whichside.jobs import erasing, health

SECRET = "a secret drawing"
JOB = {"kind": "render", "request": {"source": f"; {SECRET}"}}


class Site:
    """Redis and single parts, with no service behind them."""

    def __init__(self, folder, exits):
        self.folder, self.exits = folder, exits
        self.port, self.metrics_port = free_port(), free_port()
        self.redis_port = free_port()
        self.redis = redis.Redis("127.0.0.1", self.redis_port, retry=None)
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{self.port}", trust_env=False)

    def start(self, command, **options):
        process = self.exits.enter_context(subprocess.Popen(command, **options))
        self.exits.callback(process.kill)
        return process

    def start_redis(self, *words, **options):
        # Uncompressed, so that a test can see what the files hold.
        usual = f"--bind 127.0.0.1 --port {self.redis_port} --appendonly yes --rdbcompression no"
        command = ["redis-server", *usual.split(), "--save", "", *words]
        process = self.start(command, cwd=self.folder, stdout=subprocess.PIPE, **options)
        assert any(b"Ready to accept" in line for line in process.stdout)

    def start_part(self, part, **settings):
        settings |= {f"{name}_address": f"unix:{self.folder}/none" for name in SERVICES}
        environment = clean_environment(
            listen=f"127.0.0.1:{self.port}",
            metrics_listen=f"127.0.0.1:{self.metrics_port}",
            redis_url=f"redis://127.0.0.1:{self.redis_port}",
            **settings,
        )
        command = [*WHICHSIDE, "run", part]
        return self.start(command, env=environment, stderr=subprocess.PIPE, text=True)

    def submit(self, job=JOB):
        return eventually(lambda: self.http.post("/v1/jobs", json=job))

    def files_hold(self, text):
        search = ["grep", "--recursive", "--quiet", text, self.folder]
        return subprocess.run(search).returncode != 1


@pytest.fixture
def site(tmp_path):
    with ExitStack() as exits:
        yield Site(tmp_path, exits)


@pytest.mark.parametrize(
    ("part", "options", "named"),
    [
        ("gateway", "--maxmemory-policy volatile-lru", "maxmemory-policy is volatile-lru"),
        ("worker", "--appendonly no", "appendonly is no"),
        ("worker", "--requirepass other", "WHICHSIDE_REDIS_PASSWORD"),
    ],
)
def test_a_part_refuses_an_unfit_redis_by_name(site, part, options, named):
    site.start_redis(*options.split())
    process = site.start_part(part, redis_password="wrong" * ("pass" in options))
    assert named in process.communicate(timeout=60)[1]
    assert process.returncode == 3


def test_every_fault_is_named_at_once():
    info = {"redis_version": "6.2.14", "aof_enabled": 1, "cluster_enabled": 1, "role": "slave"}
    with pytest.raises(UnavailableError, match=r"version 6\.2\.14.*cluster.*replica"):
        health.check_fitness(info)


def test_an_unfit_redis_that_starts_late_gets_no_job(site):
    gateway = site.start_part("gateway")
    assert "Redis is unavailable" in site.submit().json()["detail"]
    assert '"WARNING"' in next(line for line in gateway.stderr if "Redis" in line)
    site.start_redis("--maxmemory-policy", "allkeys-lru")
    assert "allkeys-lru" in site.submit().json()["detail"]
    assert "allkeys-lru" in site.http.get("/readyz").json()["detail"]
    site.redis.config_set("maxmemory-policy", "noeviction")
    assert site.submit().status_code == 202
    scraped = httpx.get(f"http://127.0.0.1:{site.metrics_port}/metrics", trust_env=False)
    assert 'whichside_queue_depth{lane="short"} 1.0' in scraped.text


def test_a_request_leaves_the_disk_once_its_job_ends_or_is_deleted(site):
    site.start_redis("--appendfsync", "always")
    site.start_part("gateway", erase_s=0.2)
    site.submit({"kind": "render", "request": {"source": "; still waiting"}})
    for method, tail in [("POST", "/cancel"), ("DELETE", "")]:
        job_id = site.submit().json()["id"]
        eventually(lambda: site.files_hold(SECRET))
        site.http.request(method, f"/v1/jobs/{job_id}{tail}").raise_for_status()
        eventually(lambda: not site.files_hold(SECRET), 30)
    assert site.files_hold("still waiting")


def test_an_idle_redis_is_not_rewritten(site):
    site.start_redis("--appendfsync", "always")
    for _ in range(3):
        erasing.erase(site.redis)
        eventually(lambda: not site.redis.info()["aof_rewrite_in_progress"])
    assert site.redis.info()["aof_rewrites"] == 1


def test_a_redis_that_cannot_write_blames_its_disk(site):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    site.start_redis(preexec_fn=limit_files)
    site.start_part("gateway")
    large = {"kind": "render", "request": {"source": ";" * 2000}}
    assert "disk" in eventually(lambda: site.submit(large).json().get("detail"), 30)


def test_a_full_disk_under_our_own_redis_is_named(tmp_path, monkeypatch):
    settings = Settings(redis_folder=str(tmp_path))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3_000_000))
    health.check_room(settings, 1000)
    with pytest.raises(UnavailableError, match="disk that holds the jobs is full"):
        health.check_room(settings, 2_000_000)
    assert "is full" in str(health.explain(redis.ConnectionError(), settings))
