"""Print the manifest's JSON Schema."""

from argparse import ArgumentParser, Namespace

from evalcore.writers.formats import json_bytes, json_schema


def configure(parser: ArgumentParser) -> None:
    """It takes no arguments."""


def run(args: Namespace) -> int:
    print(json_bytes(json_schema()).decode(), end="")
    return 0
