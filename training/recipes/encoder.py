"""The calibration of the encoder's int8 form, and the known answer that devices are checked against."""

import tempfile
from pathlib import Path

import numpy as np

from models.art.emoji import drawings
from models.encoder.check import ANSWER_FILE, known_picture
from models.encoder.weights import CALIBRATION_FILE, REVISION, Weights, weights_folder
from models.engine import Engine
from models.pictures.decode import encoder_pixels
from models.pictures.svg import draw_svg
from models.runtime.session import RuntimeSession
from models.shipped import Manifest
from training.datasets import public, sources
from training.datasets.example import spread
from training.encoder_calibration import calibrate
from training.progress import progress
from training.recipe import Run
from training.report.scores import Scores


async def make(run: Run) -> None:
    photos = [*spread(public.objects(run.data).validation, 90), *spread(public.people(run.data).validation, 25)]
    art = run.some(spread([drawing for drawing in drawings() if drawing.concept], 25), 1)
    files = [photo.picture().data for photo in run.some(photos, 2)]
    files += [draw_svg(drawing.path.read_bytes()).data for drawing in art]
    texts = [wording.format(drawing.title) for drawing in art for wording in ("{}", "this is a photo of {}.")]
    with tempfile.TemporaryDirectory() as scratch:

        def open_session(graph: bytes) -> RuntimeSession:
            path = Path(scratch) / "watched.onnx"
            path.write_bytes(graph)
            return RuntimeSession(path)

        calibration = calibrate(Weights(weights_folder()), [*map(encoder_pixels, files)], texts, open_session)
    np.savez(run.out / CALIBRATION_FILE, allow_pickle=False, **calibration)
    np.save(run.out / ANSWER_FILE, Engine.local("float32").encode([known_picture()])[0])
    Manifest(
        recipe="clipartbot-train recipe encoder",
        data=f"Statistics of {sources.OBJECTS.credit}, {sources.PEOPLE.credit}, Twemoji and OpenMoji",
        licence="Apache-2.0",
        encoder=REVISION,
    ).write(run.out)


async def evaluate(run: Run) -> Scores:
    """How closely int8 with merged tokens follows float32."""
    quick, exact = (
        Engine.local("int8", weights=Weights(weights_folder(), run.out / CALIBRATION_FILE)),
        Engine.local("float32"),
    )
    photos = run.some(public.objects(run.data).test, 2)
    pictures = (encoder_pixels(photo.picture().data) for photo in progress(photos, "Comparing"))
    cosines = [quick.encode([pixels])[0] @ exact.encode([pixels])[0] for pixels in pictures]
    return Scores(measures={"mean cosine to float32": np.mean(cosines), "lowest cosine to float32": min(cosines)})
