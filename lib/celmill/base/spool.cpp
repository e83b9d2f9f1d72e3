#include "celmill/base/spool.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "celmill/base/diagnostic.h"
#include "celmill/base/geometry.h"

namespace celmill {
namespace {

std::shared_ptr<std::FILE> temporary_file() {
#ifdef __EMSCRIPTEN__
    return nullptr;
#else
    std::FILE* const file = std::tmpfile();
    if (file == nullptr) return nullptr;
    // So that a write that fails leaves nothing behind in a buffer.
    static_cast<void>(std::setvbuf(file, nullptr, _IONBF, 0));
    return {file, [](std::FILE* each) { static_cast<void>(std::fclose(each)); }};
#endif
}

}  // namespace

bool Spool::write_out(ByteView bytes) {
    if (!file_) file_ = temporary_file();
    return file_ && std::ssize(bytes) <= LONG_MAX - file_size_ && std::fseek(file_.get(), file_size_, SEEK_SET) == 0 &&
           std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size();
}

int Spool::add(Bytes bytes) {
    if (bytes.size() > room_ && write_out(bytes)) {
        items_.push_back({.offset = file_size_, .size_in_file = bytes.size()});
        file_size_ += static_cast<long>(bytes.size());
    } else {
        room_ -= std::min(room_, bytes.size());
        bytes.shrink_to_fit();
        items_.push_back({.held = std::move(bytes)});
    }
    return count_of(items_) - 1;
}

Bytes Spool::at(int number) const {
    const Item& item = items_[number];
    if (item.size_in_file == 0) return item.held;
    Bytes bytes(item.size_in_file, '\0');
    if (std::fseek(file_.get(), item.offset, SEEK_SET) != 0 ||
        std::fread(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size())
        fail(Rule::unreadable, "cannot read back a temporary file", "check the disk that holds temporary files");
    return bytes;
}

}  // namespace celmill
