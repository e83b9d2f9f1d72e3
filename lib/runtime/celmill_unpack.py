"""Unpacks the sprites that celmill generates, in MicroPython. Use it through the module celmill.

This file may be shipped with no licence notice.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Compressed data starts with one byte, the width of an offset, and little-endian offsets follow.
#
# 1-bit data has an offset for each frame; celmill.h describes its runs. Indexed data has one for each band of BAND_ROWS
# rows of each frame, and a band is a series of these:
#     0x00 + n   n + 1 bytes follow      0x40 + n   n + 1 zeros
#     the bits 1nnnnddd dddddddd   a copy of n + 3 bytes from d + 1 back; if n is 15, a third byte adds to the length
#
# The unpackers are text so that they compile as viper where a port has it, and as plain Python where not; a decorator
# in the module itself would be a syntax error there, and for mpy-cross with no -march.
XOR_RUNS = """def unpack(out: ptr8, runs: ptr8, size: int):
 i = at = 0
 while i < size:
  code = runs[at]
  at += 1
  if code < 0x80:
   i += code + 1
   continue
  end = i + (code & 0x3F) + 1
  if end > size:
   end = size
  step = 1 - (code >> 6 & 1)
  while i < end:
   out[i] = out[i] ^ runs[at]
   at += step
   i += 1
  at += 1 - step
"""
BAND = """def unpack(out: ptr8, runs: ptr8, size: int):
 i = at = 0
 while i < size:
  code = runs[at]
  at += 1
  end = i + (code & 0x3F) + 1
  source = runs
  start = at
  if code < 0x40:
   at += code + 1
  elif code >= 0x80:
   source = out
   start = i - 1 - ((code & 7) << 8 | runs[at])
   end = i + (code >> 3) - 13
   at += 1
   if code >= 0xF8:
    end += runs[at]
    at += 1
  else:
   i = end
  if end > size:
   end = size
  while i < end:
   out[i] = source[start]
   start += 1
   i += 1
"""
_unpackers: "dict[str, Any]" = {}


def unpacker(source: str) -> "Any":
    """A function that unpacks size bytes of runs into out, which starts as zeros."""
    if source not in _unpackers:
        names: dict[str, Any] = {}
        try:
            exec("@micropython.viper\n" + source, names)
        except (SyntaxError, MemoryError):
            exec(source, names)
        _unpackers[source] = names["unpack"]
    return _unpackers[source]
