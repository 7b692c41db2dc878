"""Opening a model: the one named, the one in the working directory, or the reference."""

from pathlib import Path

from orthonet.core import PathLike
from orthonet.models.model import Model
from orthonet.models.settings import MODEL_FILE

REFERENCE = Path(__file__).with_name("reference.safetensors")


def load_model(source: PathLike | Model | None = None) -> Model:
    """Open a model file, or the reference model that ships with orthonet.

    Parameters
    ----------
    source : str, path or Model, optional
        A model file, or "reference". By default it is ``orthonet-model.safetensors`` if the
        working directory has one, and otherwise the reference model.

    Returns
    -------
    Model
        The networks, with the corpus that they learned.

    Examples
    --------
    >>> import orthonet
    >>> orthonet.load_model("reference").corpus.name
    'cmu_wsj'
    """
    model = open_model(source)
    for member in model.members:
        _ = member.network  # A fault in any of them shows now.
    return model


def open_model(source: PathLike | Model | None) -> Model:
    """The same, but a network is built only if it comes to be used."""
    if isinstance(source, Model):
        return source
    if source is None:
        source = MODEL_FILE if Path(MODEL_FILE).exists() else "reference"
    if source == "reference":
        return Model.open(REFERENCE, "the reference model")
    return Model.open(source, str(source))
