"""The facts of a fixed set of dreamed drawings, from which base rates are read."""

import contextlib
import hashlib
import tempfile
import threading
from pathlib import Path

from google.protobuf.message import DecodeError
from platformdirs import user_cache_path

from whichside.common.context import Context
from whichside.common.errors import InvalidInputError
from whichside.pipeline.solving.perceiving import facts_of
from whichside.rules.facts import Facts, concatenate, from_message, to_message
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse
from whichside.v1.transducer_pb2 import TabulateResponse

DREAMS = 400
SAMPLE = 16
BATCH = 25
OTHER_BANKS = 4
"""How many are kept for other versions, which may be installed beside this one."""

_lock = threading.Lock()
_banks: list[Facts] = []


def dream_bank(context: Context) -> Facts:
    with _lock:
        if not _banks:
            _banks.append(_stored(context))
        return _banks[0]


def _dream(count: int, context: Context) -> TabulateResponse:
    dreams = context.ask(DreamDrawingsRequest(count=count, seed=0), DreamDrawingsResponse).dreams
    sources = [dream.source for dream in dreams]
    batches = (sources[start : start + BATCH] for start in range(0, count, BATCH))
    facts = concatenate([facts_of(batch, (), context) for batch in batches])
    return TabulateResponse(facts=to_message(facts))


def _stored(context: Context) -> Facts:
    """The bank takes seconds to dream, so it is cached on disk.

    The facts of its first dreams name the file: another vocabulary or world gives another name.
    """
    sample = _dream(SAMPLE, context).SerializeToString(deterministic=True)
    name = f"dreams-{DREAMS}-{hashlib.sha256(sample).hexdigest()[:20]}.pb"
    path = user_cache_path("whichside") / name
    # An empty file, such as a power cut may leave, decodes as a message with no tables.
    with contextlib.suppress(OSError, DecodeError, InvalidInputError):
        return from_message(TabulateResponse.FromString(path.read_bytes()).facts)
    bank = _dream(DREAMS, context)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        others = sorted(path.parent.glob("dreams-*.pb"), key=lambda each: each.stat().st_mtime)
        for outdated in others[:-OTHER_BANKS]:
            outdated.unlink()
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(bank.SerializeToString())
        Path(file.name).replace(path)
    return from_message(bank.facts)
