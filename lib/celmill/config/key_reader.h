#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/json_fwd.h"

namespace celmill {

/// Walks the objects of a JSON file that a person wrote. Each member is read on its own, so that one fault does not
/// hide the next, and each fault gets its line and its key.
class KeyReader {
public:
    /// Borrows `root`, which was parsed from `text`.
    KeyReader(std::string path, std::string_view text, const Json& root);

    void each_key(const Json& object, const std::function<void(const std::string& key, const Json& value)>& read);

    /// Of the member that is being read: `"sprites.hero.cell", on line 7 of celmill.json`.
    std::string place() const;

    Diagnostics take_faults() { return std::move(faults_); }

private:
    void number_members(const Json& json, std::span<const int>& lines);

    std::string path_;
    std::unordered_map<const Json*, int> lines_;
    std::vector<std::string> keys_;
    int line_ = 1;
    Diagnostics faults_;
};

/// A value as it would be typed after a flag. A list of numbers, such as frames, is joined with commas.
std::string as_typed(const Json& json);

/// The reverse: a number if the text is one as JSON writes it, and else a string.
Json from_typed(const std::string& text);

/// One string, or a list of them.
std::vector<std::string> as_list(const Json& json);

[[noreturn]] void fail_unknown_key(std::string_view key, const std::vector<std::string>& known);

}  // namespace celmill
