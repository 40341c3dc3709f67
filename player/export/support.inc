R"c(static const char *program_path, *picture_path;

static inline void fail(const char *what) {
    fprintf(stderr, "%s: %s\n", program_path, what);
    exit(1);
}

/* A file beside this program, with a NUL after it. */
static inline const char *load(const char *name) {
    char path[4096];
    const char *slash = strrchr(program_path, '/');
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash - program_path) + 1 : 0, program_path,
             name);
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? calloc(size + 1, 1) : NULL;
    if (!bytes || fread(bytes, 1, size, file) != (size_t)size || fclose(file) != 0)
        fail(strcat(strcpy(path, "cannot read "), name));
    return bytes;
}

#define FLAT(pattern, size) repeated(pattern, sizeof pattern - 1, size)
static inline const void *repeated(const char *pattern, size_t length, size_t size) {
    char *bytes = malloc(size);
    for (size_t at = 0; at < size; ++at)
        bytes[at] = pattern[at % length];
    return bytes;
}

static inline unsigned char to_byte(float value) {
    return ((int)((value > 0 ? value < 1 ? value : 1 : 0) * 510) + 1) / 2;
}

/* Each pixel has four bytes, and each row lies `pitch` after the one above it. */
static inline void save_ppm(const unsigned char *top, long pitch, int width, int height) {
    FILE *file = fopen(picture_path, "wb");
    int fine = file && fprintf(file, "P6\n%d %d\n255\n", width, height) > 0;
    for (long at = 0; fine && at < (long)width * height; ++at)
        fine = fwrite(top + at / width * pitch + at % width * 4, 3, 1, file);
    if (!fine || fclose(file) != 0)
        fail("cannot write the picture");
}
)c"
