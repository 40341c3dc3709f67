// Preloaded, it makes any program follow the user's locale in both C and C++, as toolkits do.
#include <cstdio>
#include <locale>

namespace {

[[gnu::constructor]] void adoptLocale() {
    std::locale::global(std::locale(""));
    std::fprintf(stderr, "A half is %.1f\n", 0.5);
}

} // namespace
