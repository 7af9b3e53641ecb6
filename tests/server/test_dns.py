"""A service whose name comes and goes, as a headless one's does, on a name server of our own."""

import socket
import struct
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
from grpc_health.v1 import health, health_pb2_grpc

from whichside.common.procedures import SERVICES
from whichside.common.rpc import client
from whichside.common.settings import Settings

NO_ERROR, NO_SUCH_NAME = 0x8180, 0x8183
LOOPBACK_RECORD = struct.pack("!HHHIH4B", 0xC00C, 1, 1, 0, 4, 127, 0, 0, 1)


def answer_queries(listener, is_known):
    while True:
        query, sender = listener.recvfrom(512)
        question = query[12 : query.index(0, 12) + 5]
        records = [LOOPBACK_RECORD] * (is_known.is_set() and question[-4:-2] == b"\0\1")
        flags = NO_ERROR if is_known.is_set() else NO_SUCH_NAME
        counts = struct.pack("!5H", flags, 1, len(records), 0, 0)
        listener.sendto(b"".join([query[:2], counts, question, *records]), sender)


def test_a_name_that_comes_back_is_found_at_the_next_look(monkeypatch):
    monkeypatch.setattr(client, "RENEW_S", 0)
    listener, is_known = socket.socket(type=socket.SOCK_DGRAM), threading.Event()
    listener.bind(("127.0.0.1", 0))
    threading.Thread(target=answer_queries, args=(listener, is_known), daemon=True).start()
    service = grpc.server(ThreadPoolExecutor(1))
    health_pb2_grpc.add_HealthServicer_to_server(health.HealthServicer(), service)
    port = service.add_insecure_port("127.0.0.1:0")
    service.start()
    address = f"dns://127.0.0.1:{listener.getsockname()[1]}/pods.test.:{port}"
    channels = client.Channels(Settings(**{f"{name}_address": address for name in SERVICES}))
    assert not channels.is_up("ilp")
    is_known.set()
    assert channels.is_up("ilp")
    service.stop(None)
