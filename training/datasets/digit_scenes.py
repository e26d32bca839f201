"""Scanned pen digits redrawn as viewers send them, to test the finding of the mark. Nothing is trained on these."""

import numpy as np
from PIL import Image, ImageFilter

from models.arrays import Floats
from models.pictures.decode import view
from training.datasets.example import Example

SCENES = ("paint program", "light on dark", "phone photo")
WIDTH, HEIGHT = 320, 240


def in_scene(example: Example, scene: str, rng: np.random.Generator) -> Example:
    ink = _placed(example, rng)
    if scene == "phone photo":
        colours = _photographed(ink, rng)
    else:
        brush = Image.fromarray(ink).filter(ImageFilter.MaxFilter(int(rng.choice((3, 5, 9)))))
        light, dark = rng.uniform(200, 255, 3), rng.uniform(0, 110, 3)
        pen, ground = (dark, light) if scene == "paint program" else (light, dark)
        colours = np.where(np.asarray(brush)[..., None] > 0.4, pen, ground)
    return Example(example.label, np.clip(colours, 0, 255).astype(np.uint8))


def _placed(example: Example, rng: np.random.Generator) -> Floats:
    """The ink from 0 to 1, at any size, off the middle."""
    darkness = 255 - view(example.picture().data, HEIGHT)[..., 0].astype(np.float32)
    side = int(rng.integers(HEIGHT // 3, HEIGHT))
    canvas = Image.new("F", (WIDTH, HEIGHT))
    left, top = (int((length - side) * rng.uniform(0.25, 0.75)) for length in canvas.size)
    canvas.paste(Image.fromarray(darkness / darkness.max()).resize((side, side)), (left, top))
    ink: Floats = np.asarray(canvas).clip(0, 1)
    return ink


def _photographed(ink: Floats, rng: np.random.Generator) -> Floats:
    """Blue or black on a tilted sheet, ruled half of the time, on a table, with a shadow and noise."""
    rows, columns = np.indices(ink.shape)[..., None] - np.array([HEIGHT, WIDTH]).reshape(2, 1, 1, 1) / 2
    tilt = rng.normal(0, 0.05)
    down, across = rows + tilt * columns, columns - tilt * rows
    ruling = (down % rng.uniform(30, 60) < 1.2) * rng.choice((0, 0.18))
    sheet = rng.uniform(195, 225, 3) * (1 - ruling) * (1 - ink[..., None] * (0.75, 0.75, rng.uniform(0.35, 0.75)))
    on_sheet = (np.abs(across) < WIDTH * rng.uniform(0.36, 0.6)) & (np.abs(down) < HEIGHT * rng.uniform(0.44, 0.6))
    angle = rng.uniform(0, 2 * np.pi)
    edge = (rows * np.sin(angle) + columns * np.cos(angle) + rng.normal(0, 50)) / rng.uniform(5, 60)
    light = 1 - rng.uniform(0.05, 0.25) * (1 + np.tanh(edge))
    photo: Floats = np.where(on_sheet, sheet, rng.uniform(40, 130, 3)) * light + rng.normal(0, 2.5, sheet.shape)
    return photo
