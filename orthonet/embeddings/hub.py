"""Single files of a pretrained model, from a folder or from the Hugging Face Hub."""

from pathlib import Path

from orthonet.core import OrthonetError, import_extra
from orthonet.core.files import reading

_REMEDY = (
    "Give a Hugging Face name such as FacebookAI/roberta-base, a model's folder, "
    "or a file of vectors."
)


def find_file(source: str, filename: str) -> Path | None:
    """The file, downloaded if need be, or None if the model has no such file."""
    if path := _find(source, filename):
        reading(path)
    return path


def _find(source: str, filename: str) -> Path | None:
    if Path(source).is_dir():
        path = Path(source, filename)
        return path if path.is_file() else None
    hub = import_extra("huggingface_hub", "bee")
    errors = import_extra("huggingface_hub.errors", "bee")
    try:
        # The cache comes first: it works offline, and an update cannot change a result unseen.
        cached = hub.try_to_load_from_cache(source, filename)
        if cached is not None:
            return Path(cached) if isinstance(cached, str) else None
        return Path(hub.hf_hub_download(source, filename))
    except errors.HFValidationError as error:
        raise OrthonetError(f"There is no file or folder at {source}. {_REMEDY}") from error
    except errors.GatedRepoError as error:
        raise OrthonetError(
            f"{source} is a gated model. Accept its terms on Hugging Face, then run: hf auth login"
        ) from error
    except errors.RepositoryNotFoundError as error:
        raise OrthonetError(
            f"{source} is not a file or folder here, and Hugging Face has no public model of "
            f"that name. {_REMEDY}"
        ) from error
    except errors.LocalEntryNotFoundError as error:
        raise OrthonetError(
            f"{source} is not a file or folder here, is not in the cache, and could not be "
            f"downloaded from Hugging Face. Check the name and the network connection. {_REMEDY}"
        ) from error
    except errors.EntryNotFoundError:
        return None
    except Exception as error:
        # A broken transfer raises the errors of whichever HTTP library this version uses.
        raise OrthonetError(
            f"Could not download {filename} of {source} ({type(error).__name__}). "
            "Check the network connection and the free disk space, then try again."
        ) from error
