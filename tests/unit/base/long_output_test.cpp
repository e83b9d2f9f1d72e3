#include <gtest/gtest.h>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/file_system.h"
#include "celmill/base/files.h"
#include "celmill/base/text.h"

namespace celmill::test {

TEST(ByteSource, FileInPiecesHasTheBytesAndTheDigestOfTheWhole) {
    for (const int copies : {0, 1, 100'000}) {
        const Bytes whole = repeated("0123456", copies);
        MemoryFileSystem files;
        files.write("a", whole);
        replace_file(files, "b", source_of(files, "a"));
        EXPECT_TRUE(files.read("b") == whole);
        EXPECT_EQ(size_and_digest(source_of(files, "b")), (SizeAndDigest{std::ssize(whole), digest(whole)}));
    }
}

TEST(ByteSource, OneThatFailsHalfwayLeavesTheOldFileAndNoDraft) {
    MemoryFileSystem files;
    files.write("page", "old");
    const ByteSource failing = [](const ByteSink& sink) {
        sink("new");
        fail_damaged("it is cut short");
    };
    EXPECT_THROW(replace_file(files, "page", failing), Error);
    EXPECT_EQ(files.read("page"), "old");
    EXPECT_EQ(files.list("/").size(), 1U);
}

TEST(Spool, GivesBackWhatItHeldAndWhatItWroteOutInAnyOrder) {
    Spool spool(4);
    for (const char* item : {"abc", "written out", "", "d", "and this"}) spool.add(item);
    EXPECT_EQ(spool.at(4), "and this");
    EXPECT_EQ(spool.at(1), "written out");
    EXPECT_EQ(spool.at(spool.add("after a read")), "after a read");
    EXPECT_EQ(spool.at(0) + spool.at(2) + spool.at(3) + spool.at(4), "abcdand this");
}

}  // namespace celmill::test
