// A 32-bit program that needs no 32-bit library: it prints a line and exits with status 5.
namespace {

void systemCall(int number, int first, const char* second = nullptr, int third = 0) {
    asm volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second), "d"(third) : "memory");
}

} // namespace

extern "C" void _start() {
    constexpr int write = 4;
    constexpr int exit = 1;
    static constexpr char line[] = "32 bits and running\n";
    systemCall(write, 1, line, sizeof line - 1);
    systemCall(exit, 5);
}
