// The libstdc++ that a wrapper carries was built for this system's C library. From glibc 2.38 it
// calls strtol and strtoul by new names, which would keep the wrapper out of programs on an older
// one.
#include <features.h>

#if __GLIBC_PREREQ(2, 38)
extern "C" {

long olderStrtol(const char* text, char** end, int base) __asm__("strtol");

[[gnu::visibility("hidden")]] long __isoc23_strtol(const char* text, char** end, int base) {
    return olderStrtol(text, end, base);
}

unsigned long olderStrtoul(const char* text, char** end, int base) __asm__("strtoul");

[[gnu::visibility("hidden")]] unsigned long __isoc23_strtoul(const char* text, char** end,
                                                             int base) {
    return olderStrtoul(text, end, base);
}
}
#endif
