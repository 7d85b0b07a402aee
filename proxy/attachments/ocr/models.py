"""Reads text from pixels with the two PP-OCR models that RapidOCR's wheel carries.

One model marks where lines of text are, and the other reads a line. They are run directly, since
masking needs each character's place, and since reading each line alone on one thread makes the
result the same every time.
"""

import math
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Final, NamedTuple

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from proxy.attachments.content import Box, Run
from proxy.attachments.limits import check_limit
from proxy.attachments.ocr.lines import Line, illegible_parts, runs_of
from proxy.attachments.ocr.proofreading import proofread

Pixels = NDArray[Any]  # rows, columns, RGB

_MOST_LINES: Final = 5000
_LOCATED_PIXELS: Final = 1_000_000  # a larger image is shrunk for locating lines, but
_SMALLEST_SCALE: Final = 0.7  # not so far that 11 px text is lost
_TILE, _TILE_OVERLAP = 1280, 64  # bounds the first model's memory
_IS_TEXT: Final = 0.25
_LINE_HEIGHT: Final = 48  # what the second model takes
_SQUEEZE: Final = 0.8  # it reads narrowed text as well, in less time
# In small print the model is apt to drop a dot or a space, so doubt is settled in their favour.
_BLANK_WEIGHT, _SPACE_WEIGHT = 0.1, 0.4
_CONFIDENT: Final = 0.8
_CONFIDENT_WORD: Final = 0.75
_SURE: Final = 0.93
_CONFIDENT_LETTER: Final = 0.45
_WORD = re.compile(r"\S+")
_LONGEST_NAME: Final = 12  # characters of one word
_WIDEST_ICON: Final = 1.2  # of its height


class Recognised(NamedTuple):
    """The text in an image, and the places of text that could not be read with confidence."""

    runs: list[Run]
    illegible: list[Box]


def recognise(pixels: Pixels) -> Recognised:
    found = Recognised([], [])
    boxes = sorted(_locate(pixels), key=lambda box: (box.y, box.x))
    check_limit(len(boxes), _MOST_LINES, "lines of text in one picture")
    for box in boxes:
        line = _read_any_way_up(pixels, box)
        if line.confidence >= _CONFIDENT:
            found.runs.extend(runs_of(line))
            found.illegible.extend(illegible_parts(line))
        elif box.width > _WIDEST_ICON * box.height or box.height > 2 * box.width:
            found.illegible.append(box)
    return found


@cache
def _model(name: str) -> Any:
    # Importing rapidocr itself would load much that is not used.
    package = find_spec("rapidocr")
    assert package is not None and package.origin is not None
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    path = Path(package.origin).with_name("models") / f"PP-OCRv6_{name}_small.onnx"
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


@cache
def _alphabet() -> list[str]:
    """What each output of the second model stands for. The first is "no new character"."""
    return ["", *_model("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def _infer(name: str, pixels: Pixels) -> NDArray[np.float32]:
    planes = pixels[:, :, ::-1].transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    output: NDArray[np.float32] = _model(name).run(None, {"x": planes})[0][0]
    return output


def _locate(pixels: Pixels) -> Iterator[Box]:
    height, width = pixels.shape[:2]
    scale = min(max(math.sqrt(_LOCATED_PIXELS / (height * width)), _SMALLEST_SCALE), 1.0)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    likelihood = _text_likelihood(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))
    cores = cv2.dilate((likelihood > _IS_TEXT).astype(np.uint8), np.ones((2, 2), np.uint8))
    for outline in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (long, short), degrees = cv2.minAreaRect(outline)
        if min(long, short) < 2:
            continue
        while abs(degrees) > 45:
            long, short, degrees = short, long, degrees - math.copysign(90, degrees)
        if max(long, short) < 3 * min(long, short) and abs(degrees) < 10:
            degrees = 0  # too short to tell its slant
        # The model marks a line's core, shrunk by this much on each side.
        margin = 0.8 * long * short / (long + short) + 1
        centre = Box(x / scale, y / scale, 0, 0, math.radians(degrees))
        yield centre.grown((long / 2 + margin) / scale, (short / 2 + margin) / scale)


def _text_likelihood(pixels: Pixels) -> NDArray[np.float32]:
    """For each pixel, how likely it is to be in the core of a line. Plain rows are skipped."""
    likelihood = np.zeros(pixels.shape[:2], np.float32)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.int16)
    strokes = np.abs(grey[:, 2:] - grey[:, :-2]) > 10
    rows, columns = _near(strokes.any(axis=1)), _near(np.pad(strokes.any(axis=0), 1))
    if len(rows) == 0 or len(columns) == 0:
        return likelihood
    for tile_rows in _tiles(rows):
        for tile_columns in _tiles(columns):
            tile = np.ix_(tile_rows, tile_columns)
            height, width = len(tile_rows), len(tile_columns)
            padding = (0, -height % 32), (0, -width % 32), (0, 0)
            marked = _infer("det", np.pad(pixels[tile], padding, mode="edge"))[0]
            likelihood[tile] = np.maximum(likelihood[tile], marked[:height, :width])
    return likelihood


def _near(inked: NDArray[Any], reach: int = 16) -> NDArray[np.intp]:
    """The indexes that are within reach of an inked one."""
    nearby = np.convolve(inked, np.ones(2 * reach + 1))[reach:-reach]
    return np.flatnonzero(nearby)


def _tiles(indexes: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    count = math.ceil(len(indexes) / _TILE)
    step = math.ceil(len(indexes) / count)
    for start in range(0, len(indexes), step):
        yield indexes[max(start - _TILE_OVERLAP, 0) : start + step]


def _read_any_way_up(pixels: Pixels, box: Box) -> Line:
    if box.height > 1.5 * box.width:
        ways = [_turned(box, 1), _turned(box, 3), box]
    else:
        ways = [box, _turned(box, 2)] if box.width > 2 * box.height else [box]
    best = _read(pixels, ways[0])
    for way in ways[1:]:
        if best.confidence >= _SURE:
            break
        # An unknown script can pass for letters upside down, so a later way must be sure.
        if (other := _read(pixels, way)).confidence >= _SURE:
            best = other
    return best


def _turned(box: Box, quarters: int) -> Box:
    """The same area, as text that runs from another of its corners."""
    size = (box.height, box.width) if quarters % 2 else (box.width, box.height)
    return Box(*box.corners()[quarters], *size, box.angle + quarters * math.pi / 2)


def _read(pixels: Pixels, box: Box) -> Line:
    width = max(round(_SQUEEZE * _LINE_HEIGHT * box.width / box.height / 8), 2) * 8
    top_left, top_right, _, bottom_left = box.corners()
    transform = cv2.getAffineTransform(
        np.array([top_left, top_right, bottom_left], np.float32),
        np.array([(0, 0), (width, 0), (0, _LINE_HEIGHT)], np.float32),
    )
    strip = cv2.warpAffine(
        pixels,
        transform,
        (width, _LINE_HEIGHT),
        flags=cv2.INTER_CUBIC,
        borderMode=cv2.BORDER_REPLICATE,
    )
    steps = _infer("rec", strip)
    text, places, certainties = _decode(steps)
    centres = ((places + 0.5) * box.width / len(steps)).tolist()
    # A script that the model lacks can come out as a few confident characters in a long line.
    is_sparse = len(text.strip()) <= 0.4 * box.width / box.height
    counted = [character.isalnum() for character in text]
    if not any(counted):
        counted = [character != " " for character in text]
    confidence = 0.0 if is_sparse else float(certainties[counted].mean())
    doubtful = [(centres[first], centres[end - 1]) for first, end in _doubtful(text, certainties)]
    return Line(box, *proofread(text, centres), confidence, doubtful, strip)


def _doubtful(text: str, certainties: NDArray[np.float32]) -> Iterator[tuple[int, int]]:
    """Where its doubtful words are. Next to one, a single unsure character is enough."""
    spans = [word.span() for word in _WORD.finditer(text)]
    by_itself = [_is_doubtful(text[first:end], certainties[first:end]) for first, end in spans]
    for index, (first, end) in enumerate(spans):
        is_near_doubt = any(by_itself[max(index - 1, 0) : index + 2])
        is_unsure = end - first <= _LONGEST_NAME and certainties[first:end].min() < _CONFIDENT_WORD
        if by_itself[index] or (is_near_doubt and is_unsure):
            yield first, end


def _is_doubtful(word: str, certainties: NDArray[np.float32]) -> bool:
    """A word in a script that the model lacks comes out as look-alikes, some of them unsure."""
    if not any(map(str.isalnum, word)):
        return False  # an icon or a bullet
    if len(word) == 1:  # which may be an icon too
        return bool(certainties[0] < _CONFIDENT_LETTER)
    if certainties.mean() < _CONFIDENT_WORD:
        return True
    if len(word) > _LONGEST_NAME:
        return False  # such as a key, in which `I` and `l` are alike
    return any(
        certainty < (_CONFIDENT_LETTER if letter.isascii() else _CONFIDENT_WORD)
        for letter, certainty in zip(word, certainties, strict=True)
        if letter.isalpha()
    )


def _decode(steps: NDArray[np.float32]) -> tuple[str, NDArray[Any], NDArray[np.float32]]:
    """The text, and for each character its place and how certain it is.

    The model gives the likelihood of every character at each step along the line. A character
    lasts for one step or several.
    """
    steps[:, 0] *= _BLANK_WEIGHT
    steps[:, -1] *= _SPACE_WEIGHT
    likeliest = steps.argmax(axis=1)
    firsts = np.flatnonzero(np.diff(likeliest, prepend=-1))
    lasts = np.append(firsts[1:], len(steps)) - 1
    certainties = np.maximum.reduceat(steps.max(axis=1), firsts)
    is_character = likeliest[firsts] != 0
    text = "".join(_alphabet()[index][:1] for index in likeliest[firsts][is_character])
    return text, ((firsts + lasts) / 2)[is_character], certainties[is_character]
