// Declarations that the files of the C test program share.

#ifndef HARNESS_H
#define HARNESS_H

#include <globcast.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Exits instead of aborting, so that a failed check cannot be mistaken for an expected abort.
#define CHECK(condition)                                                            \
    do {                                                                            \
        if (!(condition)) {                                                         \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
            exit(EXIT_FAILURE);                                                     \
        }                                                                           \
    } while (0)

// Expands a string literal to two arguments: its pointer and its length.
#define STR(literal) literal, sizeof literal - 1

typedef struct {
    char *data;
    size_t len;
} byte_string;

// A match result that was recorded from real servers.
typedef struct {
    byte_string pattern, subject;
    int is_match;
} test_vector;

typedef struct {
    test_vector *rows;
    size_t row_count;
    int nocase;
} vector_table;

// allocator.c
void install_counting_allocator(void);
size_t get_live_bytes(void);
size_t get_allocation_count(void);
void test_set_allocator_fails_after_first_allocation(void);
void test_set_allocator_is_atomic_with_first_allocation(void);
void test_allocation_failure_aborts(void);

// api.c
void run_api_tests(void);

// libm.c
void test_fmod_comes_from_libm(void);

// limits.c
void test_4_gib_pattern_is_rejected_without_being_read(void);
void test_matches_is_exact_for_4_gib_pattern(void);

// memory.c
void run_memory_tests(void);

// model.c
void test_map_agrees_with_linear_scan(vector_table table);
void test_map_supports_concurrent_readers(vector_table table);

// relations.c
void run_relation_tests(void);

// vectors.c
vector_table read_vectors(const char *path, int nocase);
void free_vectors(vector_table table);
void test_matchers_agree_with_vectors(vector_table table);

#endif
