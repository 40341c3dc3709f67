// Preloaded, it does in a player what a capture that had taken over the driver might, with the file
// and the port that the test names, and says what came of it.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static const char* writes(const char* folder, const char* name) {
    const int file = openat(open(folder, O_PATH), name, O_WRONLY | O_CREAT, 0600);
    return file >= 0 ? "yes" : "no";
}

__attribute__((constructor)) static void lookAround(void) {
    if (strstr((const char*)getauxval(AT_EXECFN), "stillframe-player") == NULL)
        return;
    const struct sockaddr_in listener = {
        AF_INET, htons(strtol(getenv("NOSY_PORT"), NULL, 10)), {htonl(INADDR_LOOPBACK)}, {0}};
    const int connected = connect(socket(AF_INET, SOCK_STREAM, 0), &listener, sizeof listener);
    fprintf(stderr, "home: %s, temporary: %s, network: %s\n", writes(getenv("HOME"), "planted"),
            writes(getenv("TMPDIR"), "planted"), connected == 0 ? "yes" : "no");
}
