"""Pixels as a PNG file."""

import struct
import zlib

import numpy as np

PNG_START = b"\x89PNG\r\n\x1a\n"
COLOR_TYPES = {3: 2, 4: 6}  # PNG's, by the number of channels
GAMMA_BEND = 0.04045  # the sRGB level below which its curve is straight
FROM_LEFT = 1  # PNG's filter that stores each byte less the one of the pixel before


def srgb_of(lights: np.ndarray) -> np.ndarray:
    """Of linear values, which are not below 0."""
    return np.where(lights < GAMMA_BEND / 12.92, lights * 12.92, 1.055 * lights ** (1 / 2.4) - 0.055)


def png_of(pixels: np.ndarray) -> bytes:
    """Of (H, W, 3 or 4) uint8, from the top down."""
    height, width, channels = pixels.shape
    steps = np.diff(pixels, axis=1, prepend=np.uint8(0))
    rows = np.c_[np.full(height, FROM_LEFT, np.uint8), steps.reshape(height, -1)]
    header = struct.pack(">IIBBBBB", width, height, 8, COLOR_TYPES[channels], 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 1), b"IEND"
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return PNG_START + b"".join(framed)
