"""Each country's numbering plan, from the `phonenumbers` package."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE, PhoneMetadata

from proxy.errors import SetupError


class Plan(NamedTuple):
    """A region's numbering plan."""

    trunk: str
    trunk_is_optional: bool
    valid: re.Pattern[str]
    mobile: re.Pattern[str]


@cache
def plan_of(region: str) -> Plan:
    data = PhoneMetadata.metadata_for_region(region)
    if data is None:
        raise SetupError(f"unknown phone region {region!r}; use a two-letter code such as US or GB")
    kinds = (data.fixed_line, data.mobile, data.toll_free, data.voip, data.uan, data.shared_cost)
    patterns = [kind.national_number_pattern or "" for kind in kinds if kind]
    if data.country_code == 1:
        patterns.append(r"[2-9]\d\d555\d{4}")
    trunk = data.national_prefix or ""
    styles = data.number_format
    without_trunk = sum(
        bool(style.national_prefix_optional_when_formatting)
        or trunk not in (style.national_prefix_formatting_rule or "").replace("\\1", "")
        for style in styles
    )
    optional = not trunk or 2 * without_trunk > len(styles)
    mobile = re.compile((data.mobile and data.mobile.national_number_pattern) or "(?!)")
    return Plan(trunk, optional, re.compile("|".join(filter(None, patterns))), mobile)


@cache
def national_lengths(country_code: int) -> frozenset[int]:
    lengths: set[int] = set()
    for region in COUNTRY_CODE_TO_REGION_CODE.get(country_code, ())[:1]:
        data = PhoneMetadata.metadata_for_region_or_calling_code(country_code, region)
        if data and data.general_desc:
            lengths.update(data.general_desc.possible_length)
    return frozenset(lengths)


def is_valid(plans: Sequence[Plan], digits: str) -> bool:
    return any(
        (digits.startswith(plan.trunk) and plan.valid.fullmatch(digits, len(plan.trunk)))
        or (plan.trunk_is_optional and plan.valid.fullmatch(digits))
        for plan in plans
    )
