// The one exception type for anything that the user is told. Any thread.
#pragma once

#include <fmt/core.h>
#include <stdexcept>
#include <system_error>

namespace stillframe::server {

// The values are HTTP statuses. On the command line, BadValue is a wrong call.
enum class Fault {
    BadValue = 400,
    Unauthorized = 401,
    Forbidden = 403,
    NotFound = 404,
    WrongMethod = 405,
    TooSlow = 408,
    WrongState = 409,
    TooLarge = 413,
    NoSuchRange = 416,
    CannotRun = 422,
    NeedsTls = 426,
    Failed = 500,
    PlayerLost = 502,
    Interrupted = 503,
    TimedOut = 504,
};

// Its message gives the cause, then the remedy.
class Error : public std::runtime_error {
public:
    template <class... Values>
    Error(Fault fault, fmt::format_string<Values...> format, Values&&... values)
        : std::runtime_error(fmt::format(format, std::forward<Values>(values)...)), m_fault(fault) {
    }

    Fault fault() const { return m_fault; }

private:
    Fault m_fault;
};

inline std::string describe(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr
               ? "there is not enough memory for that. Free some, or raise the process's limit."
               : error.what();
}

// An exception as a plain value, for other threads to throw. With an exception_ptr they would share
// one object, by a count that ThreadSanitizer cannot see.
struct KeptError {
    Fault fault = Fault::Failed;
    std::string message;

    [[noreturn]] void raise() const { throw Error(fault, "{}", message); }
};

inline KeptError keep(const std::exception& error) {
    const auto* ours = dynamic_cast<const Error*>(&error);
    return {ours != nullptr ? ours->fault() : Fault::Failed, describe(error)};
}

inline std::string describeErrno(int number = errno) {
    return std::generic_category().message(number);
}

} // namespace stillframe::server
