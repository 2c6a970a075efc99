"""Types for a chapter's parameters cell, and the check of values against them.

papermill cannot read a type with a bar or a quote in it. So a cell writes `Optional[X]`, and each
set of choices has a name.
"""

from functools import cache
from typing import Annotated, Any, Literal, Optional

import yaml
from annotated_types import Ge, Gt, Le, Lt, MinLen
from pydantic import AfterValidator, ConfigDict, TypeAdapter, ValidationError, ValidationInfo

from radiobook.chapters import Parameter
from radiobook.choices import Level, WeightSummary
from radiobook.errors import InputError
from radiobook.typed_yaml import SettingsLoader


def _collect(source: str, info: ValidationInfo) -> str:
    if info.context is not None:
        info.context.append(source)
    return source


# A registry name, a path or a GEO accession.
Data = Annotated[str, MinLen(1), AfterValidator(_collect)]
Count = Annotated[int, Ge(1), Le(10**7)]
FoldCount = Annotated[int, Ge(2)]
Seed = Annotated[int, Ge(0), Lt(2**32)]
Fraction = Annotated[float, Ge(0), Le(1)]
Positive = Annotated[float, Gt(0)]
Positives = Annotated[list[Positive], MinLen(1)]
Scale = Literal["log2", "log10", "ln", "linear", "counts"]
TimeUnit = Literal["days", "weeks", "months", "years"]
Cancer = Literal["glioma", "colon", "ovarian"]
GliomaCohort = Literal["tcga", "gse16011"]

_TYPES = {
    "Data": Data,
    "Count": Count,
    "FoldCount": FoldCount,
    "Seed": Seed,
    "Fraction": Fraction,
    "Positive": Positive,
    "Positives": Positives,
    "Scale": Scale,
    "TimeUnit": TimeUnit,
    "Level": Level,
    "WeightSummary": WeightSummary,
    "Cancer": Cancer,
    "GliomaCohort": GliomaCohort,
    "Literal": Literal,
    "Optional": Optional,
}


def checked(parameter: Parameter, value: Any) -> Any:
    """`value` as the parameter's type. Text is read as typed: "false", "[3,4]", "a,b", "none"."""
    adapter = _adapter(parameter.annotation)
    problem, faulty_item = "Input should not be true or false", ""
    for candidate in _readings(value):
        try:
            result = adapter.validate_python(candidate)
        except ValidationError as error:
            first = error.errors()[0]
            if first["loc"]:
                faulty_item = f"In one of its items: {first['msg']}"
            elif candidate is value:
                problem = first["msg"]
        else:
            if isinstance(result, bool) or not isinstance(candidate, bool):
                return result
    raise InputError(
        f"The parameter '{parameter.name}' cannot be {value!r}. {faulty_item or problem}. "
        f"Its type is {parameter.annotation}, and its default is {parameter.default!r}."
    )


def data_sources(parameter: Parameter, value: Any) -> list[str]:
    """The names, paths and accessions within a checked value."""
    found: list[str] = []
    _adapter(parameter.annotation).validate_python(value, context=found)
    return found


@cache
def _adapter(annotation: str) -> TypeAdapter[Any]:
    # The annotation comes from the book's own source, never from a user's value.
    kind = eval(annotation, dict(_TYPES))
    config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)
    return TypeAdapter(kind, config=config)


def _readings(value: Any) -> list[Any]:
    """What a value may mean, likeliest first."""
    if not isinstance(value, str):
        return [value, [value]]
    text = value.strip()
    if text.lower() in ("none", "null", ""):
        return [None, value]
    items = text[1:-1] if text.startswith("(") and text.endswith(")") else text
    listed = [part.strip() for part in items.split(",")]
    try:
        parsed = yaml.load(text, SettingsLoader)
    except yaml.YAMLError:
        return [value, listed]
    return [parsed, value] if isinstance(parsed, list) else [value, parsed, listed]
