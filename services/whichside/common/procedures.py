"""Finds the function behind each remote procedure.

`rpc RankRules` in complog.proto is `rank_rules(request, call)` in `whichside.complog.service`.
A procedure that streams its replies is a generator. Each has its own request type, so the
request alone says which procedure is meant.
"""

import importlib
import re
from collections.abc import Callable
from functools import cache
from typing import Any, cast

from google.protobuf.descriptor import Descriptor, MethodDescriptor, ServiceDescriptor

from whichside.common.call import Call

SERVICES = ("synthesis", "transducer", "ilp", "dreaming", "complog")

Handler = Callable[[Any, Call], Any]


def service_descriptor(service: str) -> ServiceDescriptor:
    messages = importlib.import_module(f"whichside.v1.{service}_pb2")
    (descriptor,) = messages.DESCRIPTOR.services_by_name.values()
    return cast(ServiceDescriptor, descriptor)


def service_of(method: MethodDescriptor) -> str:
    return method.containing_service.name.removesuffix("Service").lower()


@cache
def method_for(request_type: Descriptor) -> MethodDescriptor:
    (service,) = request_type.file.services_by_name.values()
    (method,) = (method for method in service.methods if method.input_type is request_type)
    return method


def handler_for(method: MethodDescriptor) -> Handler:
    module = importlib.import_module(f"whichside.{service_of(method)}.service")
    return cast(Handler, getattr(module, re.sub(r"(?<=.)(?=[A-Z])", "_", method.name).lower()))
