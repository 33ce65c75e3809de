"""One session's turns, as a tree.

Each turn points at the one before it. A request is placed in the tree by the replies in its own history, and only
the turns on the path from there to the root are in force. So a regenerated or edited reply, a side job and a choice
that the client did not pick are branches that later requests are not on: nothing is ever rewritten or deleted, and
concurrent writers cannot conflict.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Final

from keepword.core.conversation import Conversation
from keepword.memory.history import Exchange, History
from keepword.memory.index import GrowingShelf, Shelf
from keepword.memory.store import Page
from keepword.memory.turns import Turn, decode_turn
from keepword.memory.words import terms

MAX_TURNS: Final = 2000
"""Kept for each session; past that, the oldest go."""
MAX_NAMESAKES: Final = 16
"""Stored turns with the very same text that are tried, newest first, when placing a request."""


class Ledger:
    """Hold `lock` around any use: requests of one session may run on several threads."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.erased = False
        self._reset()

    def _reset(self) -> None:
        self.cursor: str | None = None
        self.written = False
        self.claims = 0
        self._turns: dict[str, Turn] = {}
        self._by_reply: defaultdict[str, list[Turn]] = defaultdict(list)
        self._saved: set[str] = set()
        self._latest: Turn | None = None
        self._tip: str | None = None
        self._shelf = GrowingShelf()
        self._superseded: frozenset[str] = frozenset()
        self._shelved: set[str] = set()
        self._ready: tuple[Turn, Shelf] | None = None

    @property
    def turns(self) -> Sequence[Turn]:
        return list(self._turns.values())

    def absorb(self, page: Page) -> None:
        if page.whole:
            self._reset()
        for turn in map(decode_turn, page.entries):
            self.add(turn)
            self._saved.add(turn.id)
        overgrown = len(self._turns) > 2 * MAX_TURNS
        self.cursor = "0-0" if overgrown else page.cursor  # no log has that cursor, so the next page is whole

    def add(self, turn: Turn) -> None:
        known = self._turns.get(turn.id)
        if known is None:
            self._by_reply[turn.reply_digest].append(turn)
            self.claims += len(turn.claims)
        elif len(turn.supersedes) + len(turn.claims) > len(known.supersedes) + len(known.claims):
            self._tip = ""  # a fuller record of a turn that may be on the shelf already
        else:
            turn = known
        self._turns[turn.id] = self._latest = turn

    def add_shelved(self, turn: Turn, shelf: Shelf) -> None:
        """The reply just delivered, which the next request will most likely continue from."""
        self.add(turn)
        self._ready = turn, shelf

    def copy(self) -> "Ledger":
        """One to work on while the store is unreachable: guesses made then must not outlive the request."""
        ledger = Ledger()
        for turn in self._turns.values():
            ledger.add(turn)
        ledger._latest, ledger._tip, ledger._superseded = self._latest, self._tip, self._superseded
        ledger._shelved = set(self._shelved)
        ledger._shelf.extend(self._shelf.snapshot())
        return ledger

    def place(self, history: History, conversation: Conversation) -> tuple[Turn | None, Sequence[Exchange]]:
        """The stored turn that the request continues from, and its exchanges that come after that turn."""
        past = history.past
        if conversation.after:
            return self._turns.get(conversation.after, None if conversation.borrowed else self._latest), past
        for end in range(len(past), 0, -1):
            namesakes = self._by_reply.get(past[end - 1].reply_digest, [])[: -MAX_NAMESAKES - 1 : -1]
            fits = [(self._fit(turn, past, end, conversation.borrowed), turn) for turn in namesakes]
            # Among equal fits: one that needs no sudden trimming by the client, and then the newest.
            fit, turn = max(fits, key=lambda pair: (pair[0], pair[1].window <= end), default=(0, None))
            if fit:
                return turn, past[end:]
        latest = self._latest
        if conversation.borrowed or latest is None:
            return None, past
        distinctive = not latest.parent or len(terms(latest.question)) > 1  # a second "yes" is a new turn
        if not past and history.now.question == latest.question and not latest.window and distinctive:
            return self._turns.get(latest.parent or ""), past  # a retry by a client that sends no history
        if not past and latest.window and history.now.question == [*self._path(latest)][-1].question:
            return None, past  # the opening reply is being regenerated
        return latest, past

    def _fit(self, turn: Turn, past: Sequence[Exchange], end: int, strict: bool) -> int:
        """How well the path up from `turn` matches the history up from `end`."""
        fit = 0
        for index, stored in zip(range(end - 1, -1, -1), self._path(turn), strict=False):
            asked_alike = stored.question == past[index].question
            if stored.reply_digest != past[index].reply_digest:
                return 0 if strict else fit
            if strict and past[index].question and not asked_alike:
                return 0
            fit += 1 + asked_alike
        return fit

    def _path(self, turn: Turn | None) -> Iterator[Turn]:
        while turn:
            yield turn
            turn = self._turns.get(turn.parent or "")

    def in_force(self, tip: Turn | None, shelve: Callable[[Turn], Shelf]) -> tuple[Shelf, frozenset[str]]:
        """The commitments on the path to `tip`, and the ids of those superseded. Costs only the turns that are new."""
        new = []
        for turn in self._path(self._turns.get(tip.id) if tip else None):
            if turn.id == self._tip:
                break
            new.append(turn)
        else:
            self._tip, self._shelf, self._superseded, self._shelved = None, GrowingShelf(), frozenset(), set()
        for turn in reversed(new):
            self._shelf.extend(self._ready[1] if self._ready and self._ready[0] is turn else shelve(turn))
            self._shelved.add(turn.reply_digest)
            self._tip = turn.id
            if turn.supersedes:
                self._superseded |= set(turn.supersedes)
        self._ready = None
        return self._shelf.snapshot(), self._superseded

    def covers(self, exchange: Exchange) -> bool:
        """Whether the last result of `in_force` includes this reply."""
        return exchange.reply_digest in self._shelved

    def unsaved(self, tip: Turn) -> list[Turn]:
        """`tip`, after those before it that the store is not known to have."""
        turns = [tip]
        for turn in self._path(self._turns.get(tip.parent or "")):
            if turn.id in self._saved or len(turns) == MAX_TURNS:
                break
            turns.append(turn)
        return turns[::-1]
