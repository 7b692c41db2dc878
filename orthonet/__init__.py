"""Models of word form, pseudoword stimuli and rating statistics for reading research.

What ``__init__.pyi`` lists is public. Each name is imported when first used, so that the commands
that need no network never wait for torch.
"""

import lazy_loader

from orthonet.version import __version__ as __version__

__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
