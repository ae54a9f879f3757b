// Runs a test in a child process. Both the C and the C++ tests include this file.

#ifndef SUBPROCESS_H
#define SUBPROCESS_H

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

// Runs `test` in a child process and returns the status from waitpid, which is 0 if `test`
// returned.
static inline int run_in_child(void (*test)(void)) {
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        test();
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    return status;
}

// Suppresses the message and the core dump of an expected abort.
static inline void suppress_abort_output(void) {
    struct rlimit core_limit = {0, 0};
    CHECK(setrlimit(RLIMIT_CORE, &core_limit) == 0);
    CHECK(freopen("/dev/null", "w", stderr) != NULL);
}

static inline int is_abort_status(int status) {
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

#endif
