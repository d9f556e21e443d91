"""Read an image of any common format as 8-bit greyscale."""

import io
import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

MAX_PIXELS = 64_000_000  # a phone's usual photograph has 12 to 50 million
FORMATS = ("PPM", "PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "HEIF")  # PPM includes PGM
BIT_DEPTHS = (8, 10, 12, 14, 16)  # of the cameras and scanners that write 16-bit files


def read_image(source: Any, shape: tuple[int, int] | None = None) -> NDArray[np.uint8]:
    """Read a path, a file object, bytes or an array as grey levels in [0, 255], (height, width).

    The EXIF orientation is applied, and transparent pixels become black, like the background of
    the ORL faces. If `shape` is given, the whole image is resized to it.
    """
    image = _load_image(source, shape)
    return np.array(image.resize(shape[::-1], Image.Resampling.LANCZOS) if shape else image)


def _load_image(source: Any, shape: tuple[int, int] | None) -> Image.Image:
    if isinstance(source, np.ndarray):
        return _convert_array(source)
    if isinstance(source, Image.Image):
        return _convert_to_greyscale(ImageOps.exif_transpose(source))
    name = "The image"
    if isinstance(source, str | PathLike):
        source = Path(source).expanduser()
        name = str(source)
        if not source.is_file():
            raise FileNotFoundError(f"There is no image file at {name}.")
    elif isinstance(source, bytes | bytearray | memoryview):
        source = io.BytesIO(source)
    elif not hasattr(source, "read"):
        type_name = type(source).__name__
        raise ValueError(f"An image must be a path, bytes or an array, got a {type_name}.")
    size_message = f"{name} has more than {MAX_PIXELS:,} pixels. Save a smaller copy."
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(source, formats=FORMATS) as image,
        ):
            if shape:  # a large JPEG can be decoded at a fraction of its size
                image.draft(None, (4 * max(shape),) * 2)
            if image.width * image.height > MAX_PIXELS:  # known from the header alone
                raise Image.DecompressionBombError
            if image.format == "PNG" and image.tile[0].args in ("RGB;16B", "RGBA;16B"):
                return _read_16_bit_colour_png(image, source)
            ImageOps.exif_transpose(image, in_place=True)
            return _convert_to_greyscale(image)
    except Image.DecompressionBombError:
        raise ValueError(size_message) from None
    except PermissionError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise ValueError(
            f"{name} is not a readable image, or is truncated. Save it as PNG, JPEG or PGM."
        ) from error


def _open_heif(file: Any, filename: Any) -> Any:
    """An iPhone saves HEIF. Its decoder is slow to import, so that waits for such a file."""
    from pillow_heif import HeifImageFile

    return HeifImageFile(file, filename)


Image.register_open("HEIF", _open_heif, lambda prefix: prefix[4:8] == b"ftyp")


def _read_16_bit_colour_png(image: Any, source: Any) -> Image.Image:
    """Pillow keeps only the high byte of each sample, which is almost 0 for 10-bit data."""
    high_bytes = np.asarray(ImageOps.exif_transpose(image))
    with Image.open(source, formats=["PNG"]) as swapped:  # read as little-endian, for the low byte
        swapped.tile = [tile._replace(args=f"{image.mode};16L") for tile in swapped.tile]
        low_bytes = np.asarray(ImageOps.exif_transpose(swapped))
    samples = high_bytes.astype(np.uint16) << 8 | low_bytes
    channels = [_convert_to_uint8(part) for part in np.dsplit(samples, [3]) if part.size]
    return _convert_to_greyscale(Image.fromarray(np.dstack(channels)))


def _convert_array(pixels: NDArray[Any]) -> Image.Image:
    has_image_shape = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (3, 4))
    if not (has_image_shape and pixels.size and np.isfinite(pixels).all()):
        raise ValueError(
            "An image array must be finite, of shape (height, width) or (height, width, 3 or 4). "
            f"This one has shape {pixels.shape}."
        )
    return _convert_to_greyscale(Image.fromarray(_convert_to_uint8(pixels)))


def _convert_to_uint8(levels: NDArray[Any]) -> NDArray[np.uint8]:
    """Rescale `levels` to [0, 255], from [0, 1] or from the least bit depth that holds them."""
    maximum = levels.max().item()
    if levels.dtype.kind in "fb" and maximum <= 1:
        white_level = 1
    elif levels.dtype.name != "uint16" and maximum < 512:
        white_level = 255  # a computed image, such as a reconstruction, may overshoot
    else:
        white_level = next((2**bits - 1 for bits in BIT_DEPTHS if maximum < 2**bits), 65535)
    return np.rint(levels * np.float32(255 / white_level)).clip(0, 255).astype(np.uint8)


def _convert_to_greyscale(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":
        # Image.convert would clip these at 255 instead of scaling them.
        return Image.fromarray(_convert_to_uint8(np.asarray(image)))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image.convert("RGBA"))
    return image.convert("L")
