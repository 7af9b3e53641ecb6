"""What both ends of a call agree on."""

from google.protobuf.descriptor import MethodDescriptor
from grpc import StatusCode

LONGEST_CALL_S = 6 * 3600
MAX_MESSAGE_BYTES = 256 << 20

OPTIONS = (
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.max_send_message_length", MAX_MESSAGE_BYTES),
    ("grpc.max_metadata_size", 64 << 10),
    # Pings find a peer whose machine vanished without closing the connection.
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
)

# A server sends this as it begins a call, so that a client can tell one that died with the call
# from one that never had it.
BEGUN = ("whichside-begun", "true")

# UNAVAILABLE is left to gRPC itself, so that it always means that the service was not there.
STATUS_OF_ERROR = {
    "invalid_input": StatusCode.INVALID_ARGUMENT,
    "limit_exceeded": StatusCode.RESOURCE_EXHAUSTED,
    "unavailable": StatusCode.FAILED_PRECONDITION,
    "deadline": StatusCode.DEADLINE_EXCEEDED,
    "cancelled": StatusCode.CANCELLED,
}
ERROR_OF_STATUS = {status: code for code, status in STATUS_OF_ERROR.items()}


def path_of(method: MethodDescriptor) -> str:
    return f"/{method.containing_service.full_name}/{method.name}"
