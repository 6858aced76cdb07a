"""A value that a model has drafted for the catalogue, and what a person may say about it."""

from dataclasses import dataclass

LANGUAGE = "language"
# What is asked about each dataset, and the values that may be given. Languages are free.
FACT_VALUES = {
    LANGUAGE: (),
    "construction": (
        "native",
        "adapted",
        "human-translated",
        "machine-translated",
        "translated",
        "synthetic",
    ),
    "native_annotators": ("yes", "no", "partly"),
    "culturally_grounded": ("yes", "no", "partly"),
}
CONFIRMED = "confirmed"
AMENDED = "corrected"
NOT_STATED = "not-stated"
UNCHECKED = "not checked yet"


@dataclass(frozen=True)
class Fact:
    """These are the fields of an item in a sample with the task `facts`."""

    benchmark: str
    dataset: str
    field: str
    # Empty if the model gave none, or if it is void. `problem` then says why.
    value: str = ""
    quotation: str = ""
    confidence: str = ""
    # The paper's text around the quotation, or else around the dataset's name.
    passage: str = ""
    problem: str = ""
