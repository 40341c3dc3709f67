// The clock hooks again, for 32-bit programs that were built with a 64-bit time_t. With this
// setting the C library's headers give each function its other name.
#define _TIME_BITS 64
#define STILLFRAME_TIME64_NAMES
#include "wrappers/inject/linux/clock_hooks.cpp"
