"""Small pictures and sounds, and benchmarks that hold them."""

import io
import math
import random
import wave
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image, ImageDraw

from support import write_jsonl


def picture(number, file_format="PNG", size=(320, 200)):
    """A picture of `number + 1` discs."""
    image = Image.new("RGB", size, "white")
    for disc in range(number + 1):
        left, top = 10 + disc % 6 * 50, 20 + disc // 6 * 50
        ImageDraw.Draw(image).ellipse((left, top, left + 40, top + 40), fill="#d55e00")
    return _saved(image, file_format)


def noise(side):
    """A picture that cannot be compressed: 3 bytes for each pixel."""
    content = random.Random(side).randbytes(3 * side * side)
    return _saved(Image.frombytes("RGB", (side, side), content), "PNG")


def _saved(image, file_format):
    content = io.BytesIO()
    image.save(content, file_format)
    return content.getvalue()


def sound(number):
    """A tone of half a second, as a WAV file."""
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        pitch = (number + 2) * math.pi / 40
        file.writeframes(bytes(int(128 + 90 * math.sin(pitch * n)) for n in range(4000)))
    return content.getvalue()


def question(number):
    options = [str(number + 1), str(number + 2), str(number + 3)]
    return {"question": "How many discs are there?", "choices": options, "answer": "A"}


def parquet_of(contents, column="image", path="discs.parquet"):
    """A table as the `datasets` library writes an Image or an Audio column."""
    rows = [
        {column: {"bytes": content, "path": f"secret-name-{n}"}, **question(n)}
        for n, content in enumerate(contents)
    ]
    pq.write_table(pa.Table.from_pylist(rows), path)
    return path


def files_beside(contents, ending="png", folder="discs"):
    """A JSON Lines file that names files in a folder beside it."""
    Path(folder, "files").mkdir(parents=True, exist_ok=True)
    rows = []
    for n, content in enumerate(contents):
        Path(folder, f"files/{n}.{ending}").write_bytes(content)
        rows.append({"media": f"files/{n}.{ending}", **question(n)})
    return write_jsonl(f"{folder}/{folder}.jsonl", rows)
