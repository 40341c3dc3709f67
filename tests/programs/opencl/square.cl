__attribute__((always_inline)) int square(int number) {
    const int result = number * number;
    return result;
}
