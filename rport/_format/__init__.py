"""R's console text. Each function gives it under the current options, without the last newline."""

from rport._core.nan import NAN
from rport._format.atomic import Atomic, as_string, as_text, read_atomic
from rport._format.matrices import data_frame_text, dist_text, matrix_text
from rport._format.numbers import default_digits, format_numbers
from rport._format.strings import display_width, escape, pad
from rport._format.values import is_matrix, list_text, value_text
from rport._format.vectors import factor_text, vector_text

__all__ = [
    "NAN",
    "Atomic",
    "as_string",
    "as_text",
    "data_frame_text",
    "default_digits",
    "display_width",
    "dist_text",
    "escape",
    "factor_text",
    "format_numbers",
    "is_matrix",
    "list_text",
    "matrix_text",
    "pad",
    "read_atomic",
    "value_text",
    "vector_text",
]
