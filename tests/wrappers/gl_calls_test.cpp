// The generated tables, and calls in their stored form. No driver takes part.
#include "wrappers/gl/calls/call_text.h"
#include "wrappers/gl/calls/sizes.h"

#include <gtest/gtest.h>

namespace stillframe::gl {
namespace {

std::optional<std::size_t> sizeOfInput(Id id, std::vector<Word> words) {
    const std::size_t last = words.size() - 1;
    words.push_back(0);
    return inputSize({id, words.data()}, last);
}

TEST(Tables, FindEveryCommandByItsName) {
    for (std::size_t id = 0; id < commandCount; ++id)
        ASSERT_EQ(findCommand(describe(Id(id)).name), Id(id));
    EXPECT_FALSE(findCommand("glNothing"));
}

TEST(Tables, TellCommandsOfSimilarNamesApart) {
    const auto only = [](std::uint64_t trait, Id has, Id lacks) {
        return describe(has).has(trait) && !describe(lacks).has(trait);
    };
    EXPECT_TRUE(only(Trait::Clears, Id::glClearBufferfv, Id::glClearBufferData));
    EXPECT_TRUE(only(Trait::OnFramebuffer, Id::glBlitFramebuffer, Id::glBindFramebufferEXT));
    EXPECT_TRUE(only(Trait::WorksInPart, Id::glVertexArrayVertexBuffers, Id::glBindVertexBuffer));
    EXPECT_TRUE(
        only(Trait::WritesAssemblyProgram, Id::glProgramStringARB, Id::glGetProgramStringARB));
    EXPECT_TRUE(only(Trait::Glx, Id::glXSwapBuffers, Id::eglSwapBuffers));
}

TEST(Sizes, FollowTheArguments) {
    EXPECT_EQ(sizeOfInput(Id::glUniformMatrix3x2fv, {0, 5, GL_FALSE, 1}), 5 * 6 * 4);
    EXPECT_EQ(sizeOfInput(Id::glLightfv, {GL_LIGHT0, GL_SPOT_DIRECTION, 1}), 12);
    EXPECT_EQ(sizeOfInput(Id::glDrawElements, {GL_LINES, 6, GL_UNSIGNED_SHORT, 1}), 12);
    EXPECT_EQ(sizeOfInput(Id::glDrawPixels, {3, 2, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, 1}), 12);
    EXPECT_EQ(sizeOfInput(Id::glClearBufferfv, {GL_DEPTH, 0, 1}), 4);
    EXPECT_EQ(sizeOfInput(Id::glCallLists, {4, GL_3_BYTES, 1}), 12);
}

TEST(Text, NamesEnumsAndMasks) {
    CallBuffer calls;
    calls.add(Id::glBlendFunc, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    EXPECT_EQ(argumentsText(calls.last()), "GL_ONE, GL_ONE_MINUS_SRC_ALPHA");
    calls.add(Id::glDrawArrays, GL_LINES, 1, 2);
    EXPECT_EQ(argumentsText(calls.last()), "GL_LINES, 1, 2");
    calls.add(Id::glClear, GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT);
    EXPECT_EQ(argumentsText(calls.last()), "GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT");
}

TEST(StoredCalls, AreAdoptedByNameAndRefusedWhenCut) {
    CallBuffer calls;
    calls.add(Id::glBindAttribLocation, 3, 1, std::string("position"));
    const Bytes whole = calls.take();
    std::vector<Id> ids(commandCount, Id::Count);
    Bytes copy = whole;
    EXPECT_THROW(adoptCalls(copy, ids), protocol::WireError);

    ids[std::size_t(Id::glBindAttribLocation)] = Id::glBindFragDataLocation;
    adoptCalls(copy, ids);
    EXPECT_EQ(Call(copy.data()).id(), Id::glBindFragDataLocation);
    EXPECT_EQ(Call(copy.data()).text(2), "position");
    for (std::size_t size = 1; size < whole.size(); ++size) {
        copy.assign(whole.data(), whole.data() + size);
        EXPECT_THROW(adoptCalls(copy, ids), protocol::WireError) << size;
    }
}

} // namespace
} // namespace stillframe::gl
