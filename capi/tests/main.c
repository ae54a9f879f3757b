// Usage: PROGRAM CASE_SENSITIVE_VECTORS NOCASE_VECTORS [--skip-4-gib-match]
//
// The option skips the test that is too slow for valgrind.

#include "harness.h"

int main(int argc, char **argv) {
    const int skip_4_gib_match = argc == 4 && strcmp(argv[3], "--skip-4-gib-match") == 0;
    CHECK(argc == 3 || skip_4_gib_match);
    test_fmod_comes_from_libm();

    // These tests fork, and each child needs a library whose allocator is not yet fixed.
    test_set_allocator_fails_after_first_allocation();
    test_set_allocator_is_atomic_with_first_allocation();
    test_allocation_failure_aborts();

    install_counting_allocator();
    for (int nocase = 0; nocase <= 1; nocase++) {
        vector_table table = read_vectors(argv[1 + nocase], nocase);
        CHECK(table.row_count == (nocase ? 1000 : 4000));
        test_map_agrees_with_linear_scan(table);
        test_matchers_agree_with_vectors(table);
        test_map_supports_concurrent_readers(table);
        free_vectors(table);
    }
    run_api_tests();
    run_memory_tests();
    run_relation_tests();
    test_4_gib_pattern_is_rejected_without_being_read();
    if (!skip_4_gib_match) test_matches_is_exact_for_4_gib_pattern();
    CHECK(get_live_bytes() == 0);
    return 0;
}
