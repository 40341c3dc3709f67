// A plain struct's members as a tuple, in the order of their declaration. One that is stored in
// files lists them in `fields` instead, so that a new member cannot change the format. Any thread.
#pragma once

#include <tuple>
#include <type_traits>

namespace stillframe::protocol {

// The only base class that such a struct may have.
struct Empty {};

struct AnyValue {
    template <class T>
    operator T() const;
};

template <class T, class... Given>
constexpr int countInitializers() {
    if constexpr (requires { T{Given()..., AnyValue()}; })
        return countInitializers<T, Given..., AnyValue>();
    else
        return sizeof...(Given);
}

template <class T>
requires requires(T& value) {
    T::fields(value);
}
auto membersOf(T& value) {
    return T::fields(value);
}

template <class T>
auto membersOf([[maybe_unused]] T& value) {
    constexpr int count = countInitializers<T>() - int(std::is_base_of_v<Empty, T>);
#define MEMBERS(number, ...)                                                                       \
    if constexpr (count == (number)) {                                                             \
        auto& [__VA_ARGS__] = value;                                                               \
        return std::tie(__VA_ARGS__);                                                              \
    }
    // clang-format off
    MEMBERS(1, a)
    MEMBERS(2, a, b)
    MEMBERS(3, a, b, c)
    MEMBERS(4, a, b, c, d)
    MEMBERS(5, a, b, c, d, e)
    MEMBERS(6, a, b, c, d, e, f)
    MEMBERS(7, a, b, c, d, e, f, g)
    MEMBERS(8, a, b, c, d, e, f, g, h)
    MEMBERS(9, a, b, c, d, e, f, g, h, i)
    MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
    MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
    MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
    MEMBERS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    MEMBERS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    MEMBERS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    MEMBERS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    // clang-format on
#undef MEMBERS
    if constexpr (count <= 0)
        return std::tie();
}

} // namespace stillframe::protocol
