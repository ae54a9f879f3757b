// Compares a map with a model, an array that is scanned linearly, under random edits.

#include <pthread.h>
#include <stdint.h>

#include "harness.h"

enum { STEP_COUNT = 24000, STEPS_PER_PUBLISH = 40, READER_COUNT = 4 };

// A distinct pattern. While it is in the map, its value is the address of its entry.
typedef struct {
    byte_string pattern;
    int is_present;
    int visit_count;
} model_entry;

typedef struct {
    globcast_map *map;
    model_entry *entries;
    size_t entry_count;
    int nocase;
} map_model;

// A 64-bit linear congruential generator with a fixed seed, so that failures are reproducible.
static size_t generate_below(size_t bound) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(state >> 33) % bound;
}

static int is_equal_bytes(byte_string string, const char *data, size_t len) {
    return string.len == len && (len == 0 || memcmp(string.data, data, len) == 0);
}

static map_model create_model(vector_table table) {
    map_model model = {globcast_map_new(table.nocase), calloc(table.row_count, sizeof(model_entry)),
                       0, table.nocase};
    CHECK(model.entries != NULL);
    for (size_t row = 0; row < table.row_count; row++) {
        byte_string pattern = table.rows[row].pattern;
        size_t i = 0;
        while (i < model.entry_count &&
               !is_equal_bytes(model.entries[i].pattern, pattern.data, pattern.len)) {
            i++;
        }
        if (i == model.entry_count) model.entries[model.entry_count++].pattern = pattern;
    }
    return model;
}

static void apply_edit(map_model model, model_entry *entry, int is_insert) {
    byte_string pattern = entry->pattern;
    void *value = NULL;
    if (is_insert) {
        CHECK(globcast_map_insert(model.map, pattern.data, pattern.len, entry) ==
              !entry->is_present);
        CHECK(globcast_map_get(model.map, pattern.data, pattern.len, &value) == 1 &&
              value == entry);
    } else {
        CHECK(globcast_map_remove(model.map, pattern.data, pattern.len, &value) ==
              entry->is_present);
        CHECK(value == (entry->is_present ? entry : NULL));
    }
    entry->is_present = is_insert;
}

static int record_visit(const char *pattern, size_t len, void *value, void *context) {
    model_entry *entry = value;
    (void)context;
    CHECK(is_equal_bytes(entry->pattern, pattern, len));
    entry->visit_count++;
    return 0;
}

static void check_publish(map_model model, byte_string subject) {
    size_t call_count =
        globcast_map_for_each_match(model.map, subject.data, subject.len, record_visit, NULL);
    size_t match_count = 0;
    for (model_entry *entry = model.entries; entry < model.entries + model.entry_count; entry++) {
        int is_match =
            entry->is_present && globcast_matches(entry->pattern.data, entry->pattern.len,
                                                  subject.data, subject.len, model.nocase);
        CHECK(entry->visit_count == is_match);
        match_count += (size_t)is_match;
        entry->visit_count = 0;
    }
    CHECK(call_count == match_count);
    CHECK(globcast_map_is_match(model.map, subject.data, subject.len) == (match_count > 0));
}

static void check_contents(map_model model) {
    size_t call_count = globcast_map_for_each(model.map, record_visit, NULL), present_count = 0;
    for (model_entry *entry = model.entries; entry < model.entries + model.entry_count; entry++) {
        CHECK(entry->visit_count == entry->is_present);
        present_count += (size_t)entry->is_present;
        entry->visit_count = 0;
    }
    CHECK(call_count == present_count && globcast_map_len(model.map) == present_count);
}

void test_map_agrees_with_linear_scan(vector_table table) {
    map_model model = create_model(table);
    for (size_t step = 0; step < STEP_COUNT; step++) {
        // The probability of an insert falls from 1 to 0, so the map grows and then shrinks.
        apply_edit(model, &model.entries[generate_below(model.entry_count)],
                   generate_below(STEP_COUNT) >= step);
        if (step % STEPS_PER_PUBLISH == 0) {
            check_publish(model, table.rows[generate_below(table.row_count)].subject);
            check_contents(model);
        }
    }
    CHECK(globcast_map_len(model.map) > 0 && get_live_bytes() > 0);
    globcast_map_free(model.map);
    CHECK(get_live_bytes() == 0);
    free(model.entries);
}

typedef struct {
    const globcast_map *map;
    vector_table table;
} reader_context;

static int stop_at_pattern(const char *pattern, size_t len, void *value, void *context) {
    test_vector *row = context;
    (void)value;
    return row->is_match = is_equal_bytes(row->pattern, pattern, len);
}

static void *check_all_rows(void *context) {
    const reader_context *reader = context;
    for (size_t i = 0; i < reader->table.row_count; i++) {
        test_vector row = reader->table.rows[i], actual = {row.pattern, row.subject, 0};
        globcast_map_for_each_match(reader->map, row.subject.data, row.subject.len, stop_at_pattern,
                                    &actual);
        CHECK(actual.is_match == row.is_match);
    }
    return NULL;
}

void test_map_supports_concurrent_readers(vector_table table) {
    globcast_map *map = globcast_map_new(table.nocase);
    for (test_vector *row = table.rows; row < table.rows + table.row_count; row++) {
        CHECK(globcast_map_insert(map, row->pattern.data, row->pattern.len, NULL) >= 0);
    }
    reader_context reader = {map, table};
    pthread_t readers[READER_COUNT];
    for (int i = 0; i < READER_COUNT; i++) {
        CHECK(pthread_create(&readers[i], NULL, check_all_rows, &reader) == 0);
    }
    for (int i = 0; i < READER_COUNT; i++) CHECK(pthread_join(readers[i], NULL) == 0);
    globcast_map_free(map);
    CHECK(get_live_bytes() == 0);
}
