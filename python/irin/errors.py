"""The exceptions for bad input. Each is a `ValueError`. A file that cannot be opened raises `OSError`."""


class IrinError(ValueError):
    """Any input that irin refuses."""


class SettingError(IrinError):
    """An option lies outside what is allowed."""


class DataError(IrinError):
    """A table, its labels or its weights cannot be used."""


class DataTypeError(DataError, TypeError):
    """Data are of a kind that irin does not take, such as dates or a sparse matrix."""


class CellError(DataTypeError):
    """One cell cannot be used. `row` is its position, from 0, and `column` is its column's name."""

    def __init__(self, problem: str, row: int, column: str) -> None:
        super().__init__(problem, row, column)
        self.problem, self.row, self.column = problem, row, column

    def __str__(self) -> str:
        return f"row {self.row} (from 0), column {self.column!r}: {self.problem}"


class ModelError(IrinError):
    """A model file or an edit does not make a valid rule base."""


class EvidenceError(IrinError):
    """Evidence or an assessment is not valid, or cannot be combined."""


class LimitError(IrinError):
    """Input is past a stated limit."""
