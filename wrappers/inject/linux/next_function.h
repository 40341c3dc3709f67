// The function that one of our hooks of the C library stands in front of. Any thread.
#pragma once

#include <atomic>
#include <cerrno>

namespace stillframe::inject {

// What a program that is built today would call without us; null if there is none.
void* findNextFunction(const char* name);

// Needs no constructor to run, since a hook may be called before any has.
template <class Function>
class NextFunction {
public:
    // `failure` is the function's way to say that it has failed with ENOSYS.
    constexpr NextFunction(const char* name, int failure) : m_name(name), m_failure(failure) {}

    Function* find() {
        if (m_found.load(std::memory_order_relaxed) == nullptr)
            m_found = findNextFunction(m_name);
        return reinterpret_cast<Function*>(m_found.load(std::memory_order_relaxed));
    }

    auto operator()(const auto&... arguments) {
        if (Function* function = find())
            return function(arguments...);
        errno = ENOSYS;
        return decltype(find()(arguments...))(m_failure);
    }

private:
    const char* m_name;
    int m_failure;
    std::atomic<void*> m_found = nullptr;
};

} // namespace stillframe::inject
