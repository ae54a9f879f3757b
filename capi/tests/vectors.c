// Replays the match results that were recorded from real servers.

#define _POSIX_C_SOURCE 200809L

#include "harness.h"

// Percent-decodes the field at `*line` and advances `*line` past its tab. The buffer has no spare
// capacity, so that valgrind detects an out-of-bounds read. An empty field is NULL.
static byte_string parse_field(const char **line) {
    const char *end = strchr(*line, '\t');
    CHECK(end != NULL);
    byte_string field = {NULL, 0};
    for (const char *cursor = *line; cursor < end; cursor += *cursor == '%' ? 3 : 1) {
        unsigned char byte = (unsigned char)*cursor;
        CHECK(*cursor != '%' || sscanf(cursor + 1, "%2hhx", &byte) == 1);
        CHECK((field.data = realloc(field.data, field.len + 1)) != NULL);
        field.data[field.len++] = (char)byte;
    }
    *line = end + 1;
    return field;
}

vector_table read_vectors(const char *path, int nocase) {
    enum { MAX_ROWS = 4096 };
    vector_table table = {calloc(MAX_ROWS, sizeof(test_vector)), 0, nocase};
    FILE *file = fopen(path, "r");
    CHECK(table.rows != NULL && file != NULL);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        if (line[0] == '#') continue;
        CHECK(table.row_count < MAX_ROWS);
        test_vector *row = &table.rows[table.row_count++];
        const char *rest = line;
        row->pattern = parse_field(&rest);
        row->subject = parse_field(&rest);
        row->is_match = *rest == '1';
    }
    free(line);
    fclose(file);
    return table;
}

void free_vectors(vector_table table) {
    for (size_t i = 0; i < table.row_count; i++) {
        free(table.rows[i].pattern.data);
        free(table.rows[i].subject.data);
    }
    free(table.rows);
}

static void check_row(test_vector row, int nocase) {
    byte_string pattern = row.pattern, subject = row.subject;
    CHECK(globcast_matches(pattern.data, pattern.len, subject.data, subject.len, nocase) ==
          row.is_match);

    globcast_glob *glob = globcast_glob_new(pattern.data, pattern.len, nocase);
    CHECK(globcast_glob_is_match(glob, subject.data, subject.len) == row.is_match);
    globcast_glob_free(glob);

    globcast_map *map = globcast_map_new(nocase);
    CHECK(globcast_map_insert(map, pattern.data, pattern.len, NULL) == 1);
    CHECK(globcast_map_is_match(map, subject.data, subject.len) == row.is_match);
    globcast_map_free(map);
}

void test_matchers_agree_with_vectors(vector_table table) {
    for (size_t i = 0; i < table.row_count; i++) check_row(table.rows[i], table.nocase);
}
