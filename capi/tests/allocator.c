// A counting allocator, and the tests of globcast_set_allocator.

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <stdint.h>

#include "subprocess.h"

enum { RACE_ITERATIONS = 50 };

typedef struct {
    size_t live_bytes, allocation_count;
} heap_counters;

// Records an allocation or a deallocation, and returns the updated counters.
static heap_counters update_counters(size_t allocated_bytes, size_t freed_bytes) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static heap_counters counters;
    pthread_mutex_lock(&lock);
    counters.live_bytes += allocated_bytes - freed_bytes;
    counters.allocation_count += allocated_bytes > 0;
    heap_counters snapshot = counters;
    pthread_mutex_unlock(&lock);
    return snapshot;
}

size_t get_live_bytes(void) { return update_counters(0, 0).live_bytes; }

size_t get_allocation_count(void) { return update_counters(0, 0).allocation_count; }

// Stores `size` in an 8-byte header. The header also reduces malloc's 16-byte alignment to the 8
// bytes that globcast_allocate_fn guarantees.
static void *allocate_counted(size_t size) {
    uint64_t *header = malloc(sizeof *header + size);
    CHECK(size > 0 && header != NULL);
    *header = size;
    update_counters(size, 0);
    return header + 1;
}

static void deallocate_counted(void *block) {
    uint64_t *header = (uint64_t *)block - 1;
    update_counters(0, (size_t)*header);
    free(header);
}

static void *fail_allocation(size_t size) {
    (void)size;
    return NULL;
}

void install_counting_allocator(void) {
    CHECK(globcast_set_allocator(allocate_counted, deallocate_counted) == 0);
    // If this call replaced the counting allocator, the next allocation would abort.
    CHECK(globcast_set_allocator(fail_allocation, free) == GLOBCAST_ERROR_TOO_LATE);
}

static void set_allocator_after_allocation(void) {
    globcast_map *map = globcast_map_new(0);
    CHECK(globcast_set_allocator(allocate_counted, deallocate_counted) == GLOBCAST_ERROR_TOO_LATE);
    CHECK(globcast_map_insert(map, STR("news.*"), NULL) == 1);
    CHECK(get_live_bytes() == 0);
    globcast_map_free(map);
}

void test_set_allocator_fails_after_first_allocation(void) {
    CHECK(run_in_child(set_allocator_after_allocation) == 0);
}

static void *create_map_after_barrier(void *barrier) {
    pthread_barrier_wait(barrier);
    return globcast_map_new(0);
}

static void set_allocator_during_allocation(void) {
    pthread_barrier_t barrier;
    pthread_t thread;
    void *map;
    CHECK(pthread_barrier_init(&barrier, NULL, 2) == 0);
    CHECK(pthread_create(&thread, NULL, create_map_after_barrier, &barrier) == 0);
    pthread_barrier_wait(&barrier);
    int is_installed = globcast_set_allocator(allocate_counted, deallocate_counted) == 0;
    CHECK(pthread_join(thread, &map) == 0);
    CHECK((get_live_bytes() > 0) == is_installed);
    globcast_map_free(map);
    CHECK(get_live_bytes() == 0);
}

void test_set_allocator_is_atomic_with_first_allocation(void) {
    for (int i = 0; i < RACE_ITERATIONS; i++) {
        CHECK(run_in_child(set_allocator_during_allocation) == 0);
    }
}

static void create_map_with_failing_allocator(void) {
    CHECK(globcast_set_allocator(fail_allocation, free) == 0);
    suppress_abort_output();
    globcast_map_new(0);
}

void test_allocation_failure_aborts(void) {
    CHECK(is_abort_status(run_in_child(create_map_with_failing_allocator)));
}
