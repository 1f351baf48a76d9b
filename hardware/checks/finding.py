"""The result of one check."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self


class Status(StrEnum):
    OK = "ok"
    FAULT = "fault"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    status: Status
    text: str
    cure: str | None = None

    @classmethod
    def ok(cls, check: str, text: str) -> Self:
        return cls(check, Status.OK, text)

    @classmethod
    def skipped(cls, check: str, text: str) -> Self:
        return cls(check, Status.SKIPPED, text)

    @classmethod
    def fault(cls, check: str, message: str) -> Self:
        """Like every message of ours, it is a sentence of cause and then the cure."""
        cause, _, cure = message.partition(". ")
        return cls(check, Status.FAULT, f"{cause}.", cure)
