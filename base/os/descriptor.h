// Owns one file descriptor or socket, and closes it. Any thread.
#pragma once

#include <unistd.h>
#include <utility>

namespace stillframe::os {

template <int (*close)(int)>
class Owned {
public:
    Owned() = default;
    explicit Owned(int value) : m_value(value) {}
    Owned(Owned&& other) noexcept : m_value(other.release()) {}
    Owned& operator=(Owned other) noexcept {
        std::swap(m_value, other.m_value);
        return *this;
    }
    ~Owned() {
        if (valid())
            close(m_value);
    }

    int get() const { return m_value; }
    bool valid() const { return m_value >= 0; }
    int release() { return std::exchange(m_value, -1); }

private:
    int m_value = -1;
};

using Descriptor = Owned<::close>;

} // namespace stillframe::os
