"""What passes between window and worker: length-prefixed pickles on private pipes. No file is ever unpickled."""

import pickle
import struct
from dataclasses import dataclass
from typing import Any

HEADER = struct.Struct("<Q")


@dataclass(frozen=True)
class Failure:
    summary: str
    details: str


def encode(message: Any) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(body)) + body
