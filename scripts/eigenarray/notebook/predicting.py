"""`eigenarray.predict`."""

from os import PathLike
from pathlib import Path
from typing import Any

from eigenarray.io.spec import DatasetSettings
from eigenarray.methods.prediction.predict.spec import Spec
from eigenarray.notebook.data import Data, Prepared
from eigenarray.notebook.exactness import one_blas_thread
from eigenarray.notebook.keywords import options_explained, split_design
from eigenarray.notebook.reading import dataset_entries
from eigenarray.notebook.result import AnalysisResult
from eigenarray.pipeline.prediction import Prediction


class PredictionResult(AnalysisResult):
    """What `predict` returns. The calls are `tables["predictions"]`."""

    def __init__(self, prediction: Prediction) -> None:
        source = Data(prediction.data, prediction.settings)
        unprepared = Prepared(prediction.data, source, design={}, steps=[], normalize=None)
        super().__init__("predict", prediction.spec, unprepared, {}, prediction.findings)
        self._prediction = prediction

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write what the command does, with its page, and return the folder."""
        target = Path(folder).expanduser()
        self._prediction.save(target)
        return target


def predict(
    model: str | PathLike[str], matrix: Any, samples: Any = None, **settings: Any
) -> PredictionResult:
    """Apply a stored model or a published signature to new samples, as the command does.

    Args:
        model: A `model.json`, or a file with a signature's table.
        matrix: One or more samples, as anything that `read` takes.
        samples: The sample sheet, for a validation.
        **settings: Those of `read`, such as `scale="log2"`; entries of the design, such as
            `group="diagnosis"`; `align="cohort"` for another platform; and a signature's, such
            as `template="good", threshold=0.4`.

    Raises:
        InputError: If the model is damaged, the data are faulty, or a signature is ambiguous.
    """
    with options_explained(), one_blas_thread():
        reading = {
            key: settings.pop(key) for key in DatasetSettings.model_fields if key in settings
        }
        dataset, held = dataset_entries(matrix, samples, reading)
        design, own = split_design(settings.pop("design", None), settings, Spec.model_fields)
        return PredictionResult(Prediction(Path(model).expanduser(), dataset, design, own, held))
