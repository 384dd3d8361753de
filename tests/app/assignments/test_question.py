import pytest

from app.assignments.question import read_number
from core import InputError


@pytest.mark.parametrize(
    ("typed", "value"),
    [("$520,000", 520_000), ("−$37,749 dollars", -37_749), ("£1,234,567.5", 1_234_567.5), ("2,5 €", 2.5)],
)
def test_a_price_may_be_typed_as_the_lessons_write_it(typed, value):
    assert read_number(typed, "dollars") == value


@pytest.mark.parametrize("typed", ["520,000", "€520,000", "$", "5$2"])
def test_an_unclear_price_is_refused(typed):
    with pytest.raises(InputError):
        read_number(typed)
