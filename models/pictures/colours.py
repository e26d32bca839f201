"""From whatever a file stores to the colours that a person sees."""

import io
from functools import lru_cache

from PIL import Image, ImageChops, ImageCms, ImageStat

LIGHT_GROUND = (255, 255, 255)
DARK_GROUND = (40, 40, 46)
_PALE = 225  # ink lighter than this is lost on the light ground
_LEAST_VISIBLE_INK = 0.02


def eight_bit(image: Image.Image) -> Image.Image:
    """The picture as RGB, RGBA or CMYK, which are the modes that scale well."""
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level / 257 + 0.5).convert("L")
    elif image.mode == "F":
        image = image.point(lambda level: level * 255).convert("L")
    mode = "RGBA" if image.has_transparency_data else "CMYK" if image.mode == "CMYK" else "RGB"
    return image if image.mode == mode else image.convert(mode)


def in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """An `eight_bit` picture in sRGB, and with an alpha channel only if something shows through."""
    transform = _transform(profile, image.mode) if isinstance(profile, bytes) else None
    if transform:
        image = transform.apply(image)
    if image.mode == "CMYK" or (image.mode == "RGBA" and is_opaque(image)):
        return image.convert("RGB")
    return image


@lru_cache(maxsize=4)  # phones share a handful of profiles, and a transform takes longer to build than to apply
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if "sRGB" in (source.profile.profile_description or ""):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, mode.replace("CMYK", "RGB"))
    except (OSError, ValueError, ImageCms.PyCMSError):
        return None  # as in a browser, a profile that is broken or does not fit the picture is ignored


def is_opaque(image: Image.Image) -> bool:
    return image.getchannel("A").getextrema() == (255, 255)


def on_ground(image: Image.Image) -> Image.Image:
    """An RGB or RGBA picture as RGB."""
    if image.mode == "RGB":
        return image
    ground = Image.new("RGB", image.size, ground_for(image))
    ground.paste(image, mask=image)
    return ground


def ground_for(image: Image.Image) -> tuple[int, int, int]:
    """What an RGBA picture is laid on: white, or dark grey if it is drawn all in white."""
    alpha = image.getchannel("A")
    dark_ink = ImageChops.darker(alpha, image.convert("L").point(lambda level: 255 * (level < _PALE)))
    lost = ImageStat.Stat(dark_ink).sum[0] < _LEAST_VISIBLE_INK * ImageStat.Stat(alpha).sum[0]
    return DARK_GROUND if lost else LIGHT_GROUND
