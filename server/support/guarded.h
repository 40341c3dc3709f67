// A value that can be reached only under its lock. Any thread.
#pragma once

#include <mutex>

namespace stillframe::server {

template <class T>
class Guarded {
public:
    struct Locked {
        std::unique_lock<std::mutex> lock;
        T& value;
        T* operator->() const { return &value; }
    };

    // `guarded->member` holds the lock to the end of the statement; `lock` for as long as wanted.
    Locked operator->() { return lock(); }
    Locked lock() { return {std::unique_lock(m_mutex), m_value}; }

private:
    std::mutex m_mutex;
    T m_value{};
};

} // namespace stillframe::server
