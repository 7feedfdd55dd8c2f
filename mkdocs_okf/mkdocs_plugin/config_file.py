"""Reads a mkdocs.yml outside a build."""

import os

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException


class ConfigFileError(Exception):
    """The message gives the cause and the remedy."""


def load_config_file(file: str) -> MkDocsConfig:
    config = MkDocsConfig(config_file_path=os.path.abspath(file))
    try:
        with open(file, "rb") as stream:
            config.load_file(stream)
    except OSError as error:
        raise ConfigFileError(f"It can't be read ({error.strerror}); check the path.") from error
    except (MkDocsException, TypeError) as error:  # MkDocs trips over a file that is one number
        raise ConfigFileError(f"{' '.join(str(error).split())}; mend the file.") from error
    for option, problem in config.validate()[0]:
        raise ConfigFileError(f"`{option}`: {' '.join(str(problem).split())}")
    return config
