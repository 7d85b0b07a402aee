"""The vocabulary of addresses, as patterns over `NormalizedText.ascii`."""

from proxy.detect.languages import any_of, ascii_words


def _any_listed(name: str) -> str:
    return any_of(ascii_words(f"addresses.{name}"))


STREET = _any_listed("street")
STREET_IF_CAPITALISED = _any_listed("street_if_capitalised")
STREET_ENDING = _any_listed("street_ending")
STREET_ENDING_WITH_TOWN = _any_listed("street_ending_with_town")
STREET_OPENING = _any_listed("street_opening")
OPENING_IN_LOWER_CASE = _any_listed("opening_in_lower_case")
HOUSE_NAME_ENDING = _any_listed("house_name_endings")
PARTICLE = _any_listed("particles")
UNIT = _any_listed("units")
COUNTRY = _any_listed("countries")
NOT_A_NAME = frozenset(ascii_words("addresses.never_in_names"))

_STATES = (
    "AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ "
    "NM NY NC ND OH OK OR PA PR RI SC SD TN TX UT VT VA WA WV WI WY NSW VIC QLD ACT TAS"
)
US_STATE = any_of(_STATES.split())
POSTCODE_ALONE = r"(?:[A-Z]-)?\d{4,6}(?:-\d{3,4})?"

_MONTHS = ascii_words("dates.months", "en")
MONTH = any_of([*_MONTHS, *(month[:3] for month in _MONTHS), "sept"])
