// Tests the documented behaviour that the vector and model tests do not cover.

#include "harness.h"

// Returns whether `data` and `len` equal the C string `expected`, or both pointers are NULL.
static int is_equal_string(const char *data, size_t len, const char *expected) {
    if (data == NULL || expected == NULL) return data == expected && len == 0;
    return len == strlen(expected) && (len == 0 || memcmp(data, expected, len) == 0);
}

static void test_null_is_empty_string_and_safe_to_free(void) {
    CHECK(globcast_matches(NULL, 0, NULL, 0, 0) == 1);
    CHECK(globcast_matches(STR("*"), NULL, 0, 0) == 0);
    CHECK(globcast_escape(NULL, 0, NULL, 0) == 0);
    globcast_map_free(NULL);
    globcast_glob_free(NULL);
}

static void test_map_insert_copies_pattern_and_replaces_value(void) {
    char pattern[] = "a*";
    int first, second;
    void *value;
    globcast_map *map = globcast_map_new(0);
    CHECK(globcast_map_insert(map, STR(pattern), &first) == 1);
    pattern[0] = 'b';
    CHECK(globcast_map_insert(map, STR("a*"), &second) == 0);
    CHECK(globcast_map_get(map, STR("a*"), &value) == 1 && value == &second);
    CHECK(globcast_map_get(map, STR("ab"), NULL) == 0);
    CHECK(globcast_map_remove(map, STR("a*"), NULL) == 1);
    globcast_map_free(map);
}

static int stop_at_zero(const char *pattern, size_t len, void *value, void *remaining_calls) {
    (void)pattern, (void)len, (void)value;
    return --*(size_t *)remaining_calls == 0 ? -7 : 0;
}

static void test_map_for_each_stops_on_nonzero_result(void) {
    const char subject[] = "abcdefghijklmnopqrstuvwxyz";
    const size_t match_count = strlen(subject);
    globcast_map *map = globcast_map_new(0);
    for (size_t i = 0; i < match_count; i++) {
        const char pattern[] = {'*', subject[i], '*'};
        CHECK(globcast_map_insert(map, pattern, sizeof pattern, NULL) == 1);
    }
    for (size_t expected_calls = 1; expected_calls <= match_count; expected_calls++) {
        size_t remaining_calls = expected_calls;
        CHECK(globcast_map_for_each_match(map, STR(subject), stop_at_zero, &remaining_calls) ==
              expected_calls);
        CHECK(remaining_calls == 0);
        remaining_calls = expected_calls;
        CHECK(globcast_map_for_each(map, stop_at_zero, &remaining_calls) == expected_calls);
    }
    globcast_map_free(map);
}

typedef struct {
    const char *patterns[2];
    size_t lens[2], count;
} pattern_list;

static int collect_pattern(const char *pattern, size_t len, void *map, void *context) {
    pattern_list *collected = context;
    CHECK(globcast_map_get(map, pattern, len, NULL) == 1);
    collected->patterns[collected->count] = pattern;
    collected->lens[collected->count++] = len;
    return 0;
}

static void test_map_remove_accepts_pattern_from_visitor(void) {
    globcast_map *map = globcast_map_new(0);
    globcast_map_insert(map, STR("a*"), map);
    globcast_map_insert(map, STR("*z"), map);
    pattern_list collected = {{NULL}, {0}, 0};
    CHECK(globcast_map_for_each_match(map, STR("az"), collect_pattern, &collected) == 2);
    for (size_t i = 0; i < collected.count; i++) {
        CHECK(globcast_map_remove(map, collected.patterns[i], collected.lens[i], NULL) == 1);
    }
    globcast_map_free(map);
}

static void test_escape_writes_only_with_enough_capacity(void) {
    char out[] = "......";
    CHECK(globcast_escape(STR("a*?"), NULL, 0) == 5);
    CHECK(globcast_escape(STR("a*?"), out, 4) == 5 && strcmp(out, "......") == 0);
    CHECK(globcast_escape(STR("a*?"), out, 5) == 5 && strcmp(out, "a\\*\\?.") == 0);
}

static void test_only_single_star_matches_empty_key(void) {
    for (size_t star_count = 1; star_count <= 2; star_count++) {
        globcast_glob *glob = globcast_glob_new("**", star_count, 0);
        CHECK(globcast_glob_is_key_match(glob, NULL, 0) == (star_count == 1));
        CHECK(globcast_matches_key("**", star_count, NULL, 0) == (star_count == 1));
        CHECK(globcast_glob_is_key_match(glob, STR("key")) == 1);
        globcast_glob_free(glob);
    }
}

static void test_glob_reports_literal_prefix_and_hash_tag(void) {
    const struct {
        const char *pattern, *literal, *prefix, *tag;
    } rows[] = {
        {"cart:{42}:*", NULL, "cart:{42}:", "42"},
        {"what\\?", "what?", "what?", NULL},
        {"*:{42}", NULL, "", NULL},
        {"", "", "", NULL},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        globcast_glob *glob = globcast_glob_new(rows[i].pattern, strlen(rows[i].pattern), 0);
        size_t len;
        const char *data = globcast_glob_as_literal(glob, &len);
        CHECK(is_equal_string(data, len, rows[i].literal));
        data = globcast_glob_literal_prefix(glob, &len);
        CHECK(is_equal_string(data, len, rows[i].prefix));
        data = globcast_glob_hash_tag(glob, &len);
        CHECK(is_equal_string(data, len, rows[i].tag));
        globcast_glob_free(glob);
    }
}

static void check_range_end(const char *pattern, const char *expected, size_t expected_len) {
    globcast_glob *glob = globcast_glob_new(pattern, strlen(pattern), 0);
    size_t len;
    const char *end = globcast_glob_key_range_end(glob, &len);
    CHECK(len == expected_len);
    CHECK(expected == NULL ? end == NULL : memcmp(end, expected, len) == 0);
    globcast_glob_free(glob);
}

static void test_glob_key_range_end_is_exclusive_upper_bound(void) {
    check_range_end("user:*", STR("user;"));
    check_range_end("a\xFF*", STR("b"));
    check_range_end("key", STR("key\0"));
    check_range_end("*", NULL, 0);
}

static void test_options_select_case_mode_and_range_order(void) {
    const struct {
        globcast_options options;
        const char *subject;
        int expected;
    } rows[] = {
        {{0, 0}, "x0", 1}, {{0, 0}, "xz", 0}, {{0, 0}, "X0", 0}, {{1, 0}, "X0", 1},
        {{0, 1}, "x0", 0}, {{0, 1}, "xz", 1}, {{0, 1}, "Xz", 0}, {{-1, 2}, "XZ", 1},
    };
    const char pattern[] = "x[a-\xFF]";
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const globcast_options options = rows[i].options;
        const char *subject = rows[i].subject;
        const size_t len = strlen(subject);
        CHECK(globcast_matches_with_options(STR(pattern), subject, len, options) ==
              rows[i].expected);

        globcast_glob *glob = globcast_glob_new_with_options(STR(pattern), options);
        CHECK(globcast_glob_is_match(glob, subject, len) == rows[i].expected);
        globcast_glob_free(glob);

        globcast_map *map = globcast_map_new_with_options(options);
        CHECK(globcast_map_insert(map, STR(pattern), NULL) == 1);
        CHECK(globcast_map_is_match(map, subject, len) == rows[i].expected);
        globcast_map_free(map);
    }
}

void run_api_tests(void) {
    CHECK(strcmp(globcast_version(), GLOBCAST_VERSION) == 0);
    test_null_is_empty_string_and_safe_to_free();
    test_options_select_case_mode_and_range_order();
    test_map_insert_copies_pattern_and_replaces_value();
    test_map_for_each_stops_on_nonzero_result();
    test_map_remove_accepts_pattern_from_visitor();
    test_escape_writes_only_with_enough_capacity();
    test_only_single_star_matches_empty_key();
    test_glob_reports_literal_prefix_and_hash_tag();
    test_glob_key_range_end_is_exclusive_upper_bound();
}
