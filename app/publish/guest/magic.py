"""Reports the number that opens this Python's bytecode files."""

from importlib.util import MAGIC_NUMBER


def main(task: None) -> bytes:
    return MAGIC_NUMBER
