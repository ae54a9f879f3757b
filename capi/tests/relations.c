// Tests coverage, overlap and captures.

#include "harness.h"

enum { NO, YES, UNDECIDED };

static int is_answer(globcast_answer answer, int expected) {
    return answer.is_yes == (expected == YES) && answer.is_no == (expected == NO) &&
           answer.error == (expected == UNDECIDED ? GLOBCAST_ERROR_WORK_LIMIT : 0);
}

static globcast_glob *compile_glob(const char *pattern) {
    return globcast_glob_new(pattern, strlen(pattern), 0);
}

// Checks all three queries, with `rule` as the only entry of the map.
static void check_relations(const char *rule, const char *request, int covers, int overlaps) {
    globcast_glob *rule_glob = compile_glob(rule), *request_glob = compile_glob(request);
    CHECK(is_answer(globcast_glob_covers(rule_glob, request_glob), covers));
    CHECK(is_answer(globcast_glob_overlaps(rule_glob, request_glob), overlaps));

    globcast_map *map = globcast_map_new(0);
    CHECK(globcast_map_insert(map, rule, strlen(rule), rule_glob) == 1);
    CHECK(is_answer(globcast_map_find_covering(map, request_glob, NULL), covers));
    globcast_entry entry = {NULL, 0, NULL};
    CHECK(is_answer(globcast_map_find_covering(map, request_glob, &entry), covers));
    if (covers == YES) {
        CHECK(entry.len == strlen(rule) && memcmp(entry.pattern, rule, entry.len) == 0);
    }
    CHECK(entry.value == (covers == YES ? rule_glob : NULL));

    globcast_map_free(map);
    globcast_glob_free(rule_glob);
    globcast_glob_free(request_glob);
}

static void test_relations_decide_typical_patterns(void) {
    check_relations("job:[0-9]*", "job:[0-4]*", YES, YES);
    check_relations("job:[0-4]*", "job:[0-9]*", NO, YES);
    check_relations("job:[0-4]*", "job:[5-9]*", NO, NO);
    check_relations("*?", "?*", YES, YES);
    check_relations("job:?", "job:*", NO, YES);
}

// Appends `count` copies of `text` to the C string `buffer`.
static void append_repeated(char *buffer, const char *text, int count) {
    buffer += strlen(buffer);
    for (int i = 0; i < count; i++) buffer += sprintf(buffer, "%s", text);
}

static void test_covers_reports_work_limit(void) {
    enum { CLASS_COUNT = 40 };
    char rule[512] = "*ac", request[512] = "";
    append_repeated(rule, "??", CLASS_COUNT);
    strcat(rule, "x*?");
    append_repeated(request, "a[ac]", CLASS_COUNT);
    strcat(request, "ac");
    append_repeated(request, "??", CLASS_COUNT);
    strcat(request, "x?*");
    check_relations(rule, request, UNDECIDED, YES);
}

static void test_overlaps_reports_work_limit(void) {
    enum { INFIX_LEN = 2000 };
    char left[INFIX_LEN + 4] = "*", right[8 * INFIX_LEN + 1] = "";
    append_repeated(left, "a", INFIX_LEN);
    strcat(left, "b*");
    append_repeated(right, "[ac]", 2 * INFIX_LEN);
    globcast_glob *left_glob = compile_glob(left), *right_glob = compile_glob(right);
    CHECK(is_answer(globcast_glob_overlaps(left_glob, right_glob), UNDECIDED));
    globcast_glob_free(left_glob);
    globcast_glob_free(right_glob);
}

static void test_captures_writes_at_most_capacity(void) {
    globcast_glob *glob = compile_glob("user:*:cart:*");
    const char subject[] = "user:7:cart:a:cart:b";
    const globcast_range expected[] = {{5, 1}, {12, 8}}, unwritten = {99, 99};
    for (size_t capacity = 0; capacity <= 3; capacity++) {
        globcast_range ranges[] = {unwritten, unwritten, unwritten};
        size_t count = 0;
        CHECK(globcast_glob_captures(glob, STR(subject), ranges, capacity, &count) == 1);
        CHECK(count == 2);
        for (size_t i = 0; i < 3; i++) {
            const globcast_range range = i < capacity && i < count ? expected[i] : unwritten;
            CHECK(ranges[i].offset == range.offset && ranges[i].len == range.len);
        }
    }
    CHECK(globcast_glob_captures(glob, STR(subject), NULL, 0, NULL) == 1);
    size_t count = 99;
    CHECK(globcast_glob_captures(glob, STR("user:7"), NULL, 0, &count) == 0 && count == 99);
    globcast_glob_free(glob);
}

void run_relation_tests(void) {
    test_relations_decide_typical_patterns();
    test_covers_reports_work_limit();
    test_overlaps_reports_work_limit();
    test_captures_writes_at_most_capacity();
}
