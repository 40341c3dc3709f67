// What the server's unit tests share. Main thread.
#pragma once

#include "server/routing/router.h"
#include "server/support/error.h"

#include <gmock/gmock.h>

namespace stillframe::server {

// With one API that has neither a wrapper nor a player: the tests play the wrapper's part.
inline Runtime& testRuntime() {
    static Runtime runtime{{}, true, {{"Mock", "MockAPI"}}};
    return runtime;
}

struct TestClient : routing::Client {
    void checkPresent() override {
        if (gone)
            throw Error(Fault::Interrupted, "the client has left");
    }
    void wantProgress(double perSecond) override { progressRate = perSecond; }

    std::atomic<bool> gone = false;
    std::optional<double> progressRate;
};

// Matches a function that throws that error.
inline auto failsWith(Fault fault, const std::string& words) {
    return testing::Throws<Error>(
        testing::AllOf(testing::Property(&Error::fault, fault),
                       testing::Property(&Error::what, testing::HasSubstr(words))));
}

} // namespace stillframe::server
