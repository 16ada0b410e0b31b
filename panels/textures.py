"""Tables of numbers for shaders to read."""

import gpu
import numpy as np


def texture_of(numbers: np.ndarray, width: int) -> gpu.types.GPUTexture:
    """Four numbers to a texel, in rows of `width` texels."""
    height = numbers.size // (4 * width) + 1
    texels = np.zeros(height * width * 4, np.float32)
    texels[: numbers.size] = numbers.ravel()
    return gpu.types.GPUTexture((width, height), format="RGBA32F", data=gpu.types.Buffer("FLOAT", len(texels), texels))
