"""The engine in a process of its own: `python -m playground.engine.worker`.

A busy thread would starve the window's painting. A plain subprocess, unlike `multiprocessing`, also starts from a
script with no `__main__` guard. Messages are length-prefixed pickles on private pipes; no file is ever unpickled.
"""

import os
import pickle
import queue
import struct
import threading
import traceback
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, BinaryIO

from playground.engine.service import Service

HEADER = struct.Struct("<Q")


@dataclass(frozen=True)
class Failure:
    summary: str
    details: str


def encode(message: Any) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(body)) + body


def _listen(source: BinaryIO, requests: "queue.SimpleQueue[bytes]") -> None:
    while len(header := source.read(HEADER.size)) == HEADER.size:
        requests.put(source.read(HEADER.unpack(header)[0]))
    os._exit(0)  # the window has gone, and the main thread may be deep in a computation


def serve() -> None:
    # Private copies of the pipes, so that nothing an algorithm prints or a library opens can disturb them.
    source, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(source, requests), daemon=True).start()
    services: dict[int, Service] = defaultdict(Service)  # one for each timeline on screen
    while True:
        try:
            channel, method, arguments = pickle.loads(requests.get())
            answer = encode(getattr(services[channel], method)(*arguments))
        except Exception as error:
            answer = encode(Failure(f"{type(error).__name__}: {error}", traceback.format_exc()))
        answers.write(answer)
        answers.flush()


if __name__ == "__main__":
    # Under its own name, so that the window can unpickle a Failure.
    from playground.engine import worker

    worker.serve()
