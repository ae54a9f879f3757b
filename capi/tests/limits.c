// Tests patterns of 4 GiB or longer, which cannot be compiled.

#define _DEFAULT_SOURCE

#include <stdint.h>
#include <sys/mman.h>

#include "harness.h"

#if SIZE_MAX > UINT32_MAX
static const size_t OVERSIZED_LEN = (size_t)1 << 32;

// Each call would crash if it read OVERSIZED_LEN bytes of the literal.
void test_4_gib_pattern_is_rejected_without_being_read(void) {
    globcast_map *map = globcast_map_new(0);
    CHECK(globcast_map_insert(map, STR("*"), NULL) == 1);
    CHECK(globcast_map_insert(map, "*", OVERSIZED_LEN, NULL) == GLOBCAST_ERROR_PATTERN_TOO_LONG);
    CHECK(globcast_map_get(map, "*", OVERSIZED_LEN, NULL) == 0);
    CHECK(globcast_map_remove(map, "*", OVERSIZED_LEN, NULL) == 0);
    CHECK(globcast_map_len(map) == 1);
    CHECK(globcast_glob_new("*", OVERSIZED_LEN, 0) == NULL);
    globcast_map_free(map);
}

// The buffer is "aaa...*???...b*" and 4 GiB of NULs, which share one physical page. The pattern
// starts at the first star. Its infix fails at so many offsets of the a's that the matcher would
// switch to a compiled pattern.
void test_matches_is_exact_for_4_gib_pattern(void) {
    enum { PREFIX_LEN = 2000, WILDCARD_COUNT = 200 };
    const size_t pattern_len = WILDCARD_COUNT + 3 + OVERSIZED_LEN, len = PREFIX_LEN + pattern_len;
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    char *buffer = mmap(NULL, len, PROT_READ | PROT_WRITE, flags, -1, 0);
    CHECK(buffer != MAP_FAILED);
    char *pattern = buffer + PREFIX_LEN;
    memset(buffer, 'a', PREFIX_LEN);
    pattern[0] = '*';
    memset(pattern + 1, '?', WILDCARD_COUNT);
    memcpy(pattern + 1 + WILDCARD_COUNT, STR("b*"));

    CHECK(globcast_matches(pattern, pattern_len, buffer, PREFIX_LEN, 0) == 0);
    CHECK(globcast_matches(pattern, pattern_len, buffer, PREFIX_LEN, 1) == 0);
    CHECK(globcast_matches_key(pattern, pattern_len, buffer, PREFIX_LEN) == 0);
    CHECK(globcast_matches(pattern, pattern_len, buffer, len, 0) == 1);
    CHECK(munmap(buffer, len) == 0);
}
#else
// A 32-bit size_t cannot exceed the limit.
void test_4_gib_pattern_is_rejected_without_being_read(void) {}
void test_matches_is_exact_for_4_gib_pattern(void) {}
#endif
