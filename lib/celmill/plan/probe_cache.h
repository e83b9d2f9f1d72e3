#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "celmill/base/archive.h"

namespace celmill {

struct ProbeAnswer {
    std::uint64_t question = 0;  ///< a digest of the file's stamp and of what was asked
    Bytes answer;

    static void fields(auto& self, auto& visit) { visit(self.question, self.answer); }
};

/// What planning has found out from pictures. A build stores it, so that planning again opens no unchanged picture.
class ProbeCache {
public:
    ProbeCache() = default;
    /// Takes what `sorted` gave.
    explicit ProbeCache(std::vector<ProbeAnswer> earlier);

    /// Whether it is a build's, which later runs read.
    bool is_stored() const { return is_stored_; }

    /// The known answer, or else what `observe` returns. Thread-safe.
    template <class Observe>
    auto answer(std::uint64_t question, Observe observe) {
        using Answer = std::invoke_result_t<Observe>;
        if (const std::optional<ByteView> known = find(question)) return from_archive<Answer>(*known);
        Answer found = observe();
        add(question, to_archive(found));
        return found;
    }

    /// The answers that this run has used, and with `with_unused` the other short ones. They are sorted, so that equal
    /// runs store equal bytes.
    std::vector<ProbeAnswer> sorted(bool with_unused) const;

private:
    std::optional<ByteView> find(std::uint64_t question);
    void add(std::uint64_t question, Bytes&& answer);

    bool is_stored_ = false;
    std::vector<ProbeAnswer> earlier_;
    std::vector<std::atomic<bool>> is_used_;  ///< for each of `earlier_`
    std::mutex mutex_;
    std::unordered_map<std::uint64_t, Bytes> added_;
};

}  // namespace celmill
