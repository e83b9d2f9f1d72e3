#include "celmill/commands/json_edit.h"

#include <algorithm>
#include <random>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "celmill/base/json.h"
#include "celmill/base/text.h"

namespace celmill::test {
namespace {

std::string edited_to(std::string_view file, std::string_view wanted) {
    return with_content(file, parse_json(wanted));
}

/// A random file with comments in every place, and random edits of it. Each item of a list has a mark, such as "@7".
class RandomFile {
public:
    struct Comment {
        std::string text;
        std::string mark;  ///< of the list item that it belongs to, if any
        int side = 0;      ///< -1 before the item, 1 after it, 0 anywhere else
    };

    explicit RandomFile(unsigned seed) : random_(seed), line_end_(pick(2) == 0 ? "\n" : "\r\n") {
        content = object(0);
        text = gap({}) + written(content, {});
        text += gap({});
    }

    /// Adds, removes, moves or changes one thing.
    void edit(Json& json) {
        const std::size_t at = json.empty() ? 0 : pick(json.size());
        if (json.is_array()) return edit_list(json.get_ref<Json::array_t&>(), at);
        if (json.empty() || pick(8) == 0) return add_member(json, new_key(), value(2));
        const auto member = std::next(json.begin(), static_cast<std::ptrdiff_t>(at));
        if (member->is_structured() && pick(4) > 0) return edit(*member);
        const std::size_t way = pick(4);
        const std::string key = way == 3 ? new_key() : member.key();
        Json old = std::move(*member);
        if (way == 0) {
            const bool is_short_form = old.is_array() && !old.empty() && old[0].is_string();
            uprooted = uprooted || (old.is_structured() && !is_short_form);
            *member = is_short_form ? Json::object({{"frames", old}, {"fps", 9}}) : Json(++count_);
            return;
        }
        json.erase(member);
        if (way > 1) add_member(json, key, std::move(old));
        if (way != 2) uprooted = true;
    }

    Json content;
    std::string text;
    std::vector<Comment> comments;
    std::set<std::string> removed;  ///< marks
    bool uprooted = false;          ///< a member was removed, so comments may have been left behind

private:
    std::size_t pick(std::size_t count) { return random_() % count; }
    std::string new_key() { return fmt::format("k{}", ++count_); }
    static std::string mark_of(const Json& item) { return to_line(item.is_array() ? item[0] : item); }

    Json item(bool is_rect) {
        const std::string mark = fmt::format("@{}", ++count_);
        return is_rect ? Json::array({mark, 1, 2}) : Json(mark);
    }

    Json value(int depth) {
        const std::size_t kind = pick(depth < 3 ? 5 : 3);
        if (kind == 0) return ++count_;
        if (kind > 2) return object(depth + 1);
        Json list = Json::array();
        for (std::size_t left = pick(6); left > 0; --left) list.push_back(item(kind == 1));
        return list;
    }

    Json object(int depth) {
        Json json = Json::object();
        for (std::size_t left = pick(5); left > 0; --left) {
            const std::string key = new_key();
            add_member(json, key, value(depth));
        }
        return json;
    }

    void edit_list(Json::array_t& list, std::size_t at) {
        const auto place = [&](std::size_t index) { return list.begin() + static_cast<std::ptrdiff_t>(index); };
        const std::size_t way = list.empty() ? 0 : pick(4);
        if (way == 3 && list[at].is_array()) {
            list[at][2] = ++count_;
            return;
        }
        const Json moved = way == 0 ? item(!list.empty() && list[0].is_array()) : list[at];
        if (way > 0) list.erase(place(at));
        if (way == 1) removed.insert(mark_of(moved));
        if (way != 1) list.insert(place(pick(list.size() + 1)), moved);
    }

    std::string comment(const std::string& mark, int side, bool ends_line) {
        if (pick(3) > 0) return "";
        comments.push_back({fmt::format("<{}>, \"]}}", ++count_), mark, side});
        const std::string& words = comments.back().text;
        return !ends_line ? "/* " + words + " */" : (pick(2) == 0 ? " // " : " # ") + words + line_end_;
    }

    std::string gap(const std::string& mark) { return comment(mark, 0, pick(2) == 0); }

    /// `outer` is the mark of the item that holds it.
    std::string written(const Json& json, const std::string& outer) {
        if (!json.is_structured()) return to_line(json);
        const std::string separator = pick(2) == 0 ? line_end_ + "  " : " ";
        const bool has_marks = json.is_array() && outer.empty();
        std::string all = (json.is_object() ? '{' : '[') + comment(outer, 0, true);
        std::size_t left = json.size();
        for (const auto& each : json.items()) {
            const std::string mark = has_marks ? mark_of(each.value()) : outer;
            const int side = has_marks ? 1 : 0;
            all += separator + comment(mark, -side, separator != " " && pick(2) == 0);
            if (json.is_object()) all += json_string(each.key()) + gap(mark) + ':';
            if (json.is_object()) all += gap(mark);
            all += written(each.value(), mark);
            all += comment(mark, side, false);
            if (--left > 0 || pick(3) == 0) all += ',';
            all += comment(mark, side, true);
        }
        if (pick(2) == 0) all += line_end_ + gap(outer);
        return all + (json.is_object() ? '}' : ']');
    }

    std::mt19937 random_;
    std::string line_end_;
    int count_ = 0;
};

/// The mark that is nearest to a position, on that side of it.
std::string mark_beside(const std::string& text, std::size_t at, bool is_after) {
    const std::size_t start = is_after ? text.find("\"@", at) : text.rfind("\"@", at);
    return start == std::string::npos ? "" : text.substr(start, text.find('"', start + 1) + 1 - start);
}

}  // namespace

TEST(JsonContent, AValueChangesInPlace) {
    EXPECT_EQ(edited_to(R"({"a" :1.50, /* why */ "b": {"c":2 } })", R"({"a": 1.5, "b": {"c": 3}})"),
              R"({"a" :1.50, /* why */ "b": {"c":3 } })");
}

TEST(JsonContent, ANewMemberFollowsTheLinesAroundIt) {
    EXPECT_EQ(
        edited_to("{\r\n\t\"a\": { \"b\": 1 } // one\r\n}", R"({"a": {"b": 1, "c": {"d": 2}}, "e": {"f": {"g": 3}}})"),
        "{\r\n\t\"a\": { \"b\": 1, \"c\": { \"d\": 2 } }, // one\r\n\t\"e\": {\r\n\t\t\"f\": { \"g\": 3 }\r\n\t}\r\n}");
    EXPECT_EQ(edited_to("{\n  \"a\": 1,\n}", R"({"z": 0, "a": 1, "b": 2})"),
              "{\n  \"z\": 0,\n  \"a\": 1,\n  \"b\": 2,\n}");
}

TEST(JsonContent, AMemberGoesWithItsCommaAndLeavesItsComments) {
    EXPECT_EQ(edited_to(R"({"a": 1, "b": 2, "c": 3})", R"({"b": 2})"), R"({"b": 2})");
    EXPECT_EQ(edited_to("{\n  \"a\": 1,\n  // above\n  \"b\": 2 # beside\n}", R"({"a": 1})"),
              "{\n  \"a\": 1\n  // above\n  # beside\n}");
}

TEST(JsonContent, NothingMovesUpIntoAComment) {
    EXPECT_EQ(edited_to("{\"a\": 1, // one\n\"b\": 2}", R"({"a": 1})"), "{\"a\": 1 // one\n}");
}

TEST(JsonContent, ACommaThatFollowsNoMemberGoes) {
    EXPECT_EQ(edited_to("{,}", R"({"a": 1})"), "{\n  \"a\": 1\n}");
}

TEST(JsonContent, NewSectionsDoNotAllJoinOneLine) {
    const std::string file = R"({"sprites": {"a": {"fps": 1}}})";
    Json wanted = parse_json(file);
    for (int i = 0; i < 50; ++i) wanted["sprites"]["sprite" + std::to_string(i)]["fps"] = i;
    const std::string edited = with_content(file, wanted);
    EXPECT_EQ(parse_json(edited), wanted);
    for (const std::string_view line : split(edited, '\n')) EXPECT_LE(line.size(), 92U) << line;
}

TEST(JsonContent, ALineCommentMayHoldTheStartOfABlockComment) {
    EXPECT_EQ(edited_to("{\n  \"a\": 1 // npc/*\n}", R"({"a": 1, "b": 2})"), "{\n  \"a\": 1, // npc/*\n  \"b\": 2\n}");
}

TEST(JsonContent, ARenamedMemberKeepsItsText) {
    EXPECT_EQ(edited_to(R"({"a": [1,2 /* both */], "b": 3})", R"({"c": [1, 2], "b": 3})"),
              R"({"c": [1,2 /* both */], "b": 3})");
}

TEST(JsonContent, CommentsStayWithTheItemsOfAList) {
    const std::string file = "{\"to\": [\n  \"a\", // one\n  // two\n  \"b\",\n  \"c\" // three\n]}";
    EXPECT_EQ(edited_to(file, R"({"to": ["a", "b", "c", "d"]})"),
              "{\"to\": [\n  \"a\", // one\n  // two\n  \"b\",\n  \"c\", // three\n  \"d\"\n]}");
    EXPECT_EQ(edited_to(file, R"({"to": ["a", "c"]})"), "{\"to\": [\n  \"a\", // one\n  \"c\" // three\n]}");
    EXPECT_EQ(edited_to(file, R"({"to": ["c", "b", "a"]})"),
              "{\"to\": [\n  \"c\", // three\n  // two\n  \"b\",\n  \"a\" // one\n]}");
    EXPECT_EQ(edited_to(R"({"a": [1 /* x */, 2 /* y */]})", R"({"a": [2, 1]})"), R"({"a": [2 /* y */, 1 /* x */]})");
}

TEST(JsonContent, RenumberedItemsKeepTheirComments) {
    EXPECT_EQ(edited_to(R"({"a": [2 /* x */, 3 /* y */]})", R"({"a": [1, 2]})"), R"({"a": [1 /* x */, 2 /* y */]})");
}

TEST(JsonContent, AnItemThatIsMovedAndChangedAtOnceKeepsItsComment) {
    EXPECT_EQ(edited_to(R"({"a": [[1] /* x */, [2] /* y */, [3] /* z */]})", R"({"a": [[4], [1], [2]]})"),
              R"({"a": [[4] /* z */, [1] /* x */, [2] /* y */]})");
}

TEST(JsonContent, AValueThatChangesItsFormKeepsItsComments) {
    EXPECT_EQ(edited_to(R"({"a": [2 /* x */, 3]})", R"({"a": {"frames": [2, 3], "fps": 9}})"),
              R"({"a": {"frames": [2 /* x */, 3], "fps": 9}})");
    EXPECT_EQ(edited_to(R"({"a": [[1] /* x */, [2]]})", R"({"a": {"b": [1], "c": [2]}})"),
              R"({"a": {"b": [1] /* x */, "c": [2]}})");
    EXPECT_EQ(edited_to("{\n  \"a\": [2, // x\n 3]\n}", R"({"a": "2-4"})"), "{\n  // x\n  \"a\": \"2-4\"\n}");
}

TEST(JsonContent, RandomEditsSayWhatIsWantedAndKeepEachCommentWithItsItem) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        RandomFile file(seed);
        std::string text = file.text;
        for (int step = 0; step < 4; ++step) {
            SCOPED_TRACE(fmt::format("seed {}, from\n{}", seed, text));
            file.edit(file.content);
            text = with_content(text, file.content);
            ASSERT_EQ(parse_json(text), file.content) << text;
            for (const auto& [words, mark, side] : file.comments) {
                const std::size_t at = text.find(words);
                if (file.removed.contains(mark) && !file.uprooted) {
                    ASSERT_EQ(at, std::string::npos) << words << text;
                }
                if (file.removed.contains(mark)) continue;
                ASSERT_TRUE(at != std::string::npos && at == text.rfind(words)) << words << " once in\n" << text;
                if (side != 0 && !file.uprooted) {
                    ASSERT_EQ(mark_beside(text, at, side < 0), mark) << words << text;
                }
            }
        }
    }
}

}  // namespace celmill::test
