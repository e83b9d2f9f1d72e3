#pragma once

#include <cstdio>
#include <memory>
#include <vector>

#include "celmill/base/bytes.h"

namespace celmill {

/// Keeps items of bytes for later. Past `room` bytes they go to a nameless temporary file, where the system has
/// one with room. Not thread-safe.
class Spool {
public:
    explicit Spool(std::size_t room) : room_(room) {}

    /// Returns the item's number.
    int add(Bytes bytes);

    /// Throws an `Error` if the file cannot be read back.
    Bytes at(int number) const;

private:
    struct Item {
        Bytes held;
        long offset = 0;
        std::size_t size_in_file = 0;
    };

    bool write_out(ByteView bytes);

    std::size_t room_;
    std::vector<Item> items_;
    std::shared_ptr<std::FILE> file_;
    long file_size_ = 0;
};

}  // namespace celmill
