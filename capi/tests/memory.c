// Tests what the library allocates and frees, as the counting allocator observes it.

#include "harness.h"

enum { PATTERN_COUNT = 2000, PATTERN_CAPACITY = 64 };

// Writes a distinct pattern for each `index` to `pattern`, and returns its length.
static size_t format_pattern(char pattern[PATTERN_CAPACITY], int index) {
    const char *formats[] = {"tenant:%d:orders:*", "*:session:%d:*", "*.%d.[ch]", "exact:%d"};
    return (size_t)snprintf(pattern, PATTERN_CAPACITY, formats[index % 4], index);
}

static globcast_map *create_filled_map(int nocase) {
    globcast_map *map = globcast_map_new(nocase);
    char pattern[PATTERN_CAPACITY];
    for (int i = 0; i < PATTERN_COUNT; i++) {
        CHECK(globcast_map_insert(map, pattern, format_pattern(pattern, i), map) == 1);
    }
    return map;
}

static void test_map_get_and_remove_of_absent_pattern_do_not_allocate(void) {
    globcast_map *map = create_filled_map(0);
    const size_t allocation_count = get_allocation_count();
    char pattern[PATTERN_CAPACITY];
    for (int i = 0; i < 2 * PATTERN_COUNT; i++) {
        const size_t len = format_pattern(pattern, i);
        CHECK(globcast_map_get(map, pattern, len, NULL) == (i < PATTERN_COUNT));
        if (i >= PATTERN_COUNT) CHECK(globcast_map_remove(map, pattern, len, NULL) == 0);
    }
    char complex_pattern[4000];
    for (size_t i = 0; i < sizeof complex_pattern; i++) complex_pattern[i] = "*a?[b-x]"[i % 8];
    CHECK(globcast_map_get(map, complex_pattern, sizeof complex_pattern, NULL) == 0);
    CHECK(globcast_map_remove(map, complex_pattern, sizeof complex_pattern, NULL) == 0);
    CHECK(get_allocation_count() == allocation_count);
    globcast_map_free(map);
}

static void test_map_clear_frees_memory_and_keeps_mode(void) {
    globcast_map *map = globcast_map_new(1);
    const size_t empty_map_bytes = get_live_bytes();
    globcast_map_free(map);

    map = create_filled_map(1);
    globcast_map_clear(map);
    CHECK(globcast_map_len(map) == 0 && get_live_bytes() == empty_map_bytes);
    CHECK(globcast_map_is_match(map, STR("exact:3")) == 0);
    CHECK(globcast_map_insert(map, STR("a*"), NULL) == 1);
    CHECK(globcast_map_is_match(map, STR("AB")) == 1);
    globcast_map_free(map);
}

static void test_map_shrink_to_fit_frees_spare_capacity(void) {
    globcast_map *map = create_filled_map(0);
    char pattern[PATTERN_CAPACITY];
    for (int i = PATTERN_COUNT / 2; i < PATTERN_COUNT; i++) {
        CHECK(globcast_map_remove(map, pattern, format_pattern(pattern, i), NULL) == 1);
    }
    const size_t bytes_before = get_live_bytes();
    globcast_map_shrink_to_fit(map);
    CHECK(get_live_bytes() < bytes_before);
    CHECK(globcast_map_len(map) == PATTERN_COUNT / 2);
    CHECK(globcast_map_is_match(map, STR("eu:session:1:cart")) == 1);
    globcast_map_free(map);
}

static void test_map_clone_is_independent_of_original(void) {
    globcast_map *map = create_filled_map(1), *clone = globcast_map_clone(map);
    void *value;
    CHECK(globcast_map_get(clone, STR("exact:3"), &value) == 1 && value == map);
    CHECK(globcast_map_remove(clone, STR("exact:3"), NULL) == 1);
    CHECK(globcast_map_is_match(map, STR("exact:3")) == 1);
    globcast_map_free(map);
    CHECK(globcast_map_len(clone) == PATTERN_COUNT - 1);
    CHECK(globcast_map_is_match(clone, STR("EU:SESSION:1:CART")) == 1);
    globcast_map_free(clone);
}

static void test_glob_clone_outlives_original(void) {
    globcast_glob *glob = globcast_glob_new(STR("1:*:cart"), 1), *clone = globcast_glob_clone(glob);
    globcast_glob_free(glob);
    CHECK(globcast_glob_is_match(clone, STR("1:eu:CART")) == 1);
    size_t len;
    const char *end = globcast_glob_key_range_end(clone, &len);
    CHECK(len == 2 && memcmp(end, "1;", len) == 0);
    globcast_glob_free(clone);
}

// Checks that `map` is the only live object, and reports its memory within 15%.
static void check_memory_usage(const globcast_map *map) {
    const size_t reported = globcast_map_memory_usage(map), actual = get_live_bytes();
    CHECK(reported * 100 >= actual * 85 && reported * 100 <= actual * 115);
}

static void test_map_memory_usage_follows_edits(void) {
    globcast_map *map = create_filled_map(0);
    check_memory_usage(map);

    // The map's copy of this pattern outweighs the error margin.
    static char long_pattern[1 << 20];
    memset(long_pattern, 'a', sizeof long_pattern);
    for (int is_new = 1; is_new >= 0; is_new--) {
        CHECK(globcast_map_insert(map, long_pattern, sizeof long_pattern, NULL) == is_new);
        check_memory_usage(map);
    }
    CHECK(globcast_map_remove(map, long_pattern, sizeof long_pattern, NULL) == 1);
    check_memory_usage(map);

    globcast_map *clone = globcast_map_clone(map);
    globcast_map_free(map);
    check_memory_usage(clone);
    globcast_map_clear(clone);
    CHECK(globcast_map_memory_usage(clone) == get_live_bytes());
    globcast_map_free(clone);
}

static void test_glob_reports_cost_and_memory_usage(void) {
    const struct {
        const char *pattern;
        size_t cost;
    } rows[] = {{"", 1}, {"user:7:*", 1}, {"*:cart:*", 17}, {"*a?b*", 325}, {"*a*b*c*d*e*", 81}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        globcast_glob *glob = globcast_glob_new(rows[i].pattern, strlen(rows[i].pattern), 0);
        CHECK(globcast_glob_cost(glob) == rows[i].cost);
        CHECK(globcast_glob_memory_usage(glob) == get_live_bytes());
        globcast_glob_free(glob);
    }
}

void run_memory_tests(void) {
    test_map_get_and_remove_of_absent_pattern_do_not_allocate();
    test_map_clear_frees_memory_and_keeps_mode();
    test_map_shrink_to_fit_frees_spare_capacity();
    test_map_clone_is_independent_of_original();
    test_glob_clone_outlives_original();
    test_map_memory_usage_follows_edits();
    test_glob_reports_cost_and_memory_usage();
}
