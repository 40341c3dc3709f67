// Owns one file descriptor and closes it. Any thread.
#pragma once

#include <unistd.h>
#include <utility>

namespace stillframe::os {

class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int value) : m_value(value) {}
    Descriptor(Descriptor&& other) noexcept : m_value(other.release()) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(m_value, other.m_value);
        return *this;
    }
    ~Descriptor() {
        if (valid())
            ::close(m_value);
    }

    int get() const { return m_value; }
    bool valid() const { return m_value >= 0; }
    int release() { return std::exchange(m_value, -1); }

private:
    int m_value = -1;
};

} // namespace stillframe::os
