// Linked statically, so that nothing can be preloaded into it.
#include <cstdio>

int main() {
    std::puts("static and running");
    return 5;
}
