int square(int number) {
    const int result = number * number;
    return result;
}
