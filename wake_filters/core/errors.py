"""The failures that a user can cause. Each message names the cause, then the remedy."""


class WakeError(ValueError):
    """Base of every error that is shown to the user without a traceback."""


class SettingError(WakeError):
    """A setting is out of range or contradicts another."""


class DataError(WakeError):
    """The data lacks something that the job needs."""


class AmbiguousDataError(DataError):
    """The data can be read in several ways, and cannot itself tell which is right."""


class RotorError(WakeError):
    """The rotor does not match the flow."""


class MisfitError(RotorError):
    """A model is applied to data that it does not fit."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The model does not fit this data: {cause} Train on this data, or set OverrideRotor "
            "and give its rotor and axis."
        )


class LayoutError(WakeError):
    """A farm layout file is broken or ambiguous."""


class ModelError(WakeError):
    """A model is missing, damaged or too new."""


class MissingPackageError(WakeError):
    """A package that this job needs cannot be imported."""


class InstallError(WakeError):
    """The plugin cannot be installed into, or removed from, a ParaView."""
