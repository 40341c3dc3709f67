// Waits with a deadline, for things that happen long before it. It needs only the C library, so
// that it can be built against any.
#include <gnu/libc-version.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

struct Condition {
    int (*wait)(pthread_cond_t*, pthread_mutex_t*, const struct timespec*);
    int (*signal)(pthread_cond_t*);
    pthread_cond_t condition;
    pthread_mutex_t mutex;
    int ready;
};

static void* wake(void* argument) {
    struct Condition* one = argument;
    pthread_mutex_lock(&one->mutex);
    one->ready = 1;
    one->signal(&one->condition);
    pthread_mutex_unlock(&one->mutex);
    return NULL;
}

static const char* await(struct Condition one) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += 20;
    pthread_t thread;
    pthread_mutex_lock(&one.mutex);
    pthread_create(&thread, NULL, wake, &one);
    int error = 0;
    while (!one.ready && error == 0)
        error = one.wait(&one.condition, &one.mutex, &until);
    pthread_mutex_unlock(&one.mutex);
    pthread_join(thread, NULL);
    return error == 0 ? "woken" : "timed out";
}

// What a program from before 2003 is linked to.
int oldWait(pthread_cond_t*, pthread_mutex_t*, const struct timespec*);
int oldSignal(pthread_cond_t*);
#ifdef __i386__
__asm__(".symver oldWait, pthread_cond_timedwait@GLIBC_2.0");
__asm__(".symver oldSignal, pthread_cond_signal@GLIBC_2.0");
#elif defined(__x86_64__)
__asm__(".symver oldWait, pthread_cond_timedwait@GLIBC_2.2.5");
__asm__(".symver oldSignal, pthread_cond_signal@GLIBC_2.2.5");
#else
#define oldWait pthread_cond_timedwait
#define oldSignal pthread_cond_signal
#endif

static const char* awaitTimer(void) {
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    sigprocmask(SIG_BLOCK, &alarm, NULL);
    timer_t timer;
    timer_create(CLOCK_MONOTONIC, NULL, &timer);
    const struct itimerspec soon = {.it_value = {.tv_nsec = 1000000}};
    const struct timespec patience = {.tv_sec = 20};
    if (timer_settime(timer, 0, &soon, NULL) != 0)
        return "refused";
    return sigtimedwait(&alarm, NULL, &patience) == SIGALRM ? "woken" : "timed out";
}

int main(void) {
    printf("glibc %s\n", gnu_get_libc_version());
    printf("timer: %s\n", awaitTimer());
    printf("condition: %s\n",
           await((struct Condition){pthread_cond_timedwait, pthread_cond_signal}));
    printf("old condition: %s\n", await((struct Condition){oldWait, oldSignal}));
}
