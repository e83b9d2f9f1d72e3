"""Sends only what changed on a 1-bit screen, in MicroPython. Use it through the module celmill.

    copy = celmill.Copy(oled.buffer, oled.width)
    copy.send_changes(send)  # in place of oled.show()

This file may be shipped with no licence notice.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_LEAST_GAP = 8  # fewer unchanged columns are quicker to send than the address of another run
_BLOCK = 32  # bytes that one comparison skips


def _blocks(view: memoryview) -> "list[memoryview]":
    return [view[at : at + _BLOCK] for at in range(0, len(view), _BLOCK)]


class Copy:
    """A copy of what the panel shows of buffer, which is in MONO_VLSB and w pixels wide.

    While is_valid is False, everything is sent: clear it after a reset of the panel. An error in send clears it too.
    """

    def __init__(self, buffer: bytearray, w: int) -> None:
        if w < 1 or len(buffer) % w:
            raise ValueError("the buffer is not whole pages of that width")
        self.is_valid = False
        self._w = w
        self._now, self._sent = memoryview(buffer), memoryview(bytearray(len(buffer)))
        # Sliced once, since each slice is an allocation.
        self._now_blocks, self._sent_blocks = _blocks(self._now), _blocks(self._sent)

    def send_changes(self, send: "Callable[[int, int, memoryview], object]") -> None:
        """Calls send(page, x, columns) for each run of columns that differs from the copy, whatever drew them."""
        if not self.is_valid:
            self.is_valid = True  # first, so that send may clear it
            for at in range(0, len(self._now), self._w):
                self._send(send, at, at + self._w)
            return
        now, sent = self._now, self._sent
        now_blocks, sent_blocks = self._now_blocks, self._sent_blocks  # four at once would allocate a tuple
        at = 0
        for block in range(len(now_blocks)):
            while now_blocks[block] != sent_blocks[block]:
                at, end = max(at, block * _BLOCK), min((block + 1) * _BLOCK, len(now))
                while at < end and now[at] == sent[at]:
                    at += 1
                if at >= end:  # a timer drew in the columns already passed; the next call sends them
                    break
                first, at = at, self._end_of_run(at)
                self._send(send, first, at)

    def _end_of_run(self, last: int) -> int:
        """Looks back from the furthest column that would continue the run, so a dense one costs a look in eight."""
        now, sent = self._now, self._sent
        last_of_page = last - last % self._w + self._w - 1
        while True:
            at = min(last + _LEAST_GAP, last_of_page)
            while at > last and now[at] == sent[at]:
                at -= 1
            if at == last:
                return last + 1
            last = at

    def _send(self, send: "Callable[[int, int, memoryview], object]", first: int, end: int) -> None:
        columns = self._now[first:end]
        self._sent[first:end] = columns
        try:
            send(first // self._w, first % self._w, columns)
        except BaseException:
            self.is_valid = False
            raise
