"""Shots as GIF and MP4."""

import io
from collections.abc import Iterable
from dataclasses import replace

from PIL import Image

from playground.errors import InputError
from playground.ui.export.shots import Look
from playground.ui.paint.slide import Shot

STEP_MS, LAST_STEP_MS = 800, 2_400
FRAMES_A_SECOND = 10


def picture(shot: Shot, look: Look) -> Image.Image:
    image = look.image(shot)
    return Image.frombytes("RGB", (look.width, look.height), bytes(image.constBits()), "raw", "BGRX")


def gif(shots: Iterable[Shot], look: Look, title: str) -> bytes:
    first, *rest = (picture(shot, look).quantize(255, dither=Image.Dither.NONE) for shot in shots)
    durations, file = [STEP_MS] * len(rest) + [LAST_STEP_MS], io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations if rest else LAST_STEP_MS, loop=0)
    return file.getvalue()


def mp4(shots: Iterable[Shot], look: Look, title: str) -> bytes:
    try:
        import av
    except ImportError as error:
        raise InputError("MP4 needs PyAV. Install it with `pip install av`, or export a GIF.") from error

    look, file = replace(look, width=look.width // 2 * 2, height=look.height // 2 * 2), io.BytesIO()  # as H.264 needs
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("h264", FRAMES_A_SECOND, options={"preset": "veryfast", "tune": "stillimage"})
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = look.width, look.height, "yuv420p"
        shown = 0

        def hold(frame: av.VideoFrame, milliseconds: int) -> None:
            nonlocal shown
            for _ in range(milliseconds * FRAMES_A_SECOND // 1000):
                frame.pts, shown = shown, shown + 1
                container.mux(stream.encode(frame))

        for shot in shots:
            hold(last := av.VideoFrame.from_image(picture(shot, look)).reformat(format="yuv420p"), STEP_MS)
        hold(last, LAST_STEP_MS - STEP_MS)
        container.mux(stream.encode())
    return file.getvalue()
