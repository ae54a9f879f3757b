// Checks that linking the library leaves the program with libm's math functions.

#include <errno.h>
#include <math.h>

#include "harness.h"

void test_fmod_comes_from_libm(void) {
    volatile double zero = 0;  // Prevents constant folding.
    errno = 0;
    CHECK(isnan(fmod(1, zero)));
    // The fmod that rustc bundles with a static library does not set errno.
    CHECK(errno == EDOM);
}
