#include "wrappers/inject/linux/loaded_objects.h"
#include "wrappers/inject/linux/next_function.h"

#include <dlfcn.h>
#include <gmock/gmock.h>
#include <unistd.h>

namespace stillframe::inject {
namespace {

TEST(NextFunction, CallsWhatItFinds) {
    NextFunction<pid_t()> next("getpid", -1);
    EXPECT_EQ(next(), getpid());
}

TEST(NextFunction, FailsInTheFunctionsOwnWayIfThereIsNone) {
    NextFunction<long(int)> next("__clock_gettime_of_no_library", -1);
    errno = 0;
    EXPECT_EQ(next(1), -1);
    EXPECT_EQ(errno, ENOSYS);
    EXPECT_EQ(dlerror(), nullptr);
}

TEST(LoadedObjects, NamesTheObjectOfAnAddress) {
    const int onTheStack = 0;
    static const int inTheProgram = 0;
    EXPECT_THAT(objectAt(findNextFunction("getpid")), testing::EndsWith("/libc.so.6"));
    EXPECT_STREQ(objectAt(&inTheProgram), "");
    EXPECT_EQ(objectAt(&onTheStack), nullptr);
}

} // namespace
} // namespace stillframe::inject
