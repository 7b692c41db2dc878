import pytest

from .jatos_server import Jatos
from .participant import LAPTOP, Participant, new_computer


@pytest.fixture
def visit(browser, save):
    """Open an address as a participant: on a new computer, or on one that is given.

    An error in the page's script fails the test.
    """
    computers, errors = [], []

    def open_as_participant(address, device=LAPTOP, computer=None, script=None):
        if computer is None:
            computer = new_computer(browser, device)
            computers.append(computer)
        if script:
            computer.add_init_script(script)
        return Participant(computer, address, errors)

    yield open_as_participant
    for computer in computers:
        computer.close()
    assert not errors


@pytest.fixture
def jatos(save, tmp_path):
    """A server that runs study/experiment.jzip."""
    server = Jatos(tmp_path / "study" / "experiment.jzip")
    yield server
    server.close()
