"""Who may change the game: programs with the key, and phones that were paired with the code."""

import hashlib
import hmac
import secrets
import threading
import time
from collections.abc import Callable
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from webui.security import saved
from webui.table import Memory, Missing

CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"  # no vowels, so no words; no L, which passes for 1
CODE_LENGTH = 6
OPEN_PAIRING_SECONDS = 60.0
MOST_PHONES = 100  # past this the one paired longest ago is forgotten
_NAME = "pairing"


class Phone(Struct, frozen=True):
    id: str  # the digest of its cookie, so that a stolen database pairs nobody
    label: str
    paired: float


class Pairing(saved.Saved, frozen=True):
    key: str
    code: str
    phones: tuple[Phone, ...] = ()


def _new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Access:
    def __init__(self, memory: Memory, key: str | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        self._memory = memory
        self._clock = clock
        self._lock = threading.Lock()
        self._open_until = float("-inf")
        if pairing := saved.load(memory, _NAME, Pairing):
            self._pairing = pairing
        else:
            self._keep(Pairing(key=secrets.token_urlsafe(24), code=_new_code()))
        self.key = (key or "").strip() or self._pairing.key

    @property
    def code(self) -> str:
        """In two halves, as people read it out."""
        half = CODE_LENGTH // 2
        return f"{self._pairing.code[:half]}-{self._pairing.code[half:]}"

    @property
    def phones(self) -> tuple[Phone, ...]:
        return self._pairing.phones

    @property
    def is_open(self) -> bool:
        return self._clock() < self._open_until

    def open_pairing(self) -> None:
        self._open_until = self._clock() + OPEN_PAIRING_SECONDS

    def is_key(self, offered: bytes) -> bool:
        return hmac.compare_digest(offered, self.key.encode(errors="surrogateescape"))

    def is_code(self, typed: str) -> bool:
        letters = "".join(filter(str.isalnum, typed)).upper()
        return hmac.compare_digest(letters.encode(), self._pairing.code.encode())

    def phone_with(self, token: str) -> Phone | None:
        digest = _digest(token)
        return next((phone for phone in self.phones if phone.id == digest), None)

    def pair(self, kind: str) -> str:
        """Returns the new phone's cookie. A second phone of one kind is labelled `iPhone 2`."""
        token = secrets.token_urlsafe(24)
        with self._lock:
            taken = {phone.label for phone in self.phones}
            labels = (kind if number == 1 else f"{kind} {number}" for number in count(1))
            label = next(label for label in labels if label not in taken)
            phones = (*self.phones, Phone(_digest(token), label, time.time()))
            self._keep(replace(self._pairing, phones=phones[-MOST_PHONES:]))
        return token

    def revoke(self, phone_id: str) -> None:
        with self._lock:
            others = tuple(phone for phone in self.phones if phone.id != phone_id)
            if others == self.phones:
                raise Missing("That phone is not paired any more.")
            self._keep(replace(self._pairing, phones=others))

    def change_code(self, keeping: str) -> None:
        """Unpairs every phone but one, since any of them may know the old code."""
        with self._lock:
            phones = tuple(phone for phone in self.phones if phone.id == keeping)
            self._keep(replace(self._pairing, code=_new_code(), phones=phones))

    def _keep(self, pairing: Pairing) -> None:
        saved.save(self._memory, _NAME, pairing)
        self._pairing = pairing
