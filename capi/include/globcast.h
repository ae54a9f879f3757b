// globcast: match one name against a million Redis glob patterns.
// The answers are those of Redis on x86-64 Linux, on every platform, unless options say
// otherwise.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Strings
//   A string is a pointer and a length, and may contain any bytes. NULL with length 0 is the
//   empty string. No other pointer may be NULL unless its function says so. Strings that the
//   library returns are not NUL-terminated, except for the version.
//
// Options
//   A nonzero `nocase` selects Redis's case-insensitive mode, which folds only A to Z. Functions
//   that end in _with_options take a globcast_options instead.
//
// Ownership
//   The library copies the strings that it stores. The caller owns a map's values: the library
//   never dereferences or frees them. Free each map and glob once, with its own function.
//
// Threads
//   Functions that take a const map or glob, or neither, may run on any number of threads at once.
//   A function that takes a non-const one needs exclusive access to that object. Maps and
//   globs are independent of each other, and may move between threads.
//
// Errors
//   Every byte string is a valid pattern. If an argument exceeds a limit, the function changes
//   nothing, prints nothing and returns a negative GLOBCAST_ERROR_ code, or NULL for a pointer.
//   A function that answers yes or no with an int returns only 1 or 0, and never an error.
//   A yes-or-no query that can fail returns a globcast_answer.
//
// Out of memory
//   If an allocation fails, the library prints a message to stderr and aborts the process. Matching
//   can allocate too, though it rarely does. Nothing ever unwinds into the caller.

#ifndef GLOBCAST_H
#define GLOBCAST_H

// Generated from capi/src. To update it, run `cbindgen -qo include/globcast.h` in capi/.

#include <stddef.h>

// The version of this header. `globcast_version` returns the version of the library.
#define GLOBCAST_VERSION "0.3.0"

// The pattern is 4 GiB or longer. Its bytes were not read.
#define GLOBCAST_ERROR_PATTERN_TOO_LONG -1

// The pattern is new, and the map has reached its capacity of about a billion patterns.
#define GLOBCAST_ERROR_MAP_FULL -2

// The allocator is already fixed, by `globcast_set_allocator` or by the first allocation.
#define GLOBCAST_ERROR_TOO_LATE -3

// A comparison of patterns was not decided within 1,000,000 steps.
#define GLOBCAST_ERROR_WORK_LIMIT -4

// A compiled pattern, for matching many subjects as in KEYS and SCAN MATCH.
//
// The glob owns the strings that its functions return. They are valid until the glob is freed.
typedef struct globcast_glob globcast_glob;

// A map from patterns to values that finds all the patterns that match a subject at once.
//
// Patterns are compared as bytes, not by what they match: "a*" and "a**" are two entries.
typedef struct globcast_map globcast_map;

// Returns a block of `size` bytes that is aligned to 8 bytes, or NULL. `size` is never 0.
typedef void *(*globcast_allocate_fn)(size_t size);

// Frees a `block` that the matching `globcast_allocate_fn` returned. `block` is never NULL.
typedef void (*globcast_deallocate_fn)(void *block);

// The settings that change what a pattern matches. Zero in each field is the default.
typedef struct {
  // Nonzero selects Redis's case-insensitive mode, which folds only A to Z.
  int nocase;
  // Nonzero makes class ranges compare bytes as 0 to 255, as Redis does on Linux for ARM, POWER
  // and s390x. To agree with a Redis built for your target, set it to `CHAR_MIN == 0`.
  int unsigned_char;
} globcast_options;

// A range of bytes in a subject.
typedef struct {
  // The offset of the first byte.
  size_t offset;
  // The number of bytes.
  size_t len;
} globcast_range;

// A visitor receives one entry, and returns 0 to continue or nonzero to stop. `pattern` is the
// map's own copy, which is valid until the entry is removed or the map is freed.
//
// A visitor may read the map, but must not modify or free it. Collect the patterns to remove, and
// remove them after the iteration.
//
// A visitor must return normally. An uncaught C++ exception aborts the process, and a longjmp out
// of the visitor is undefined behaviour.
typedef int (*globcast_visit_fn)(const char *pattern, size_t len, void *value, void *context);

// The result of a query that can fail. Exactly one field is nonzero.
//
// It is a struct so that `if (query(...))` does not compile. Test the field that grants access,
// such as `globcast_glob_covers(allowed, request).is_yes` or
// `globcast_glob_overlaps(denied, request).is_no`, and an error then denies access.
typedef struct {
  // 1 if the answer is yes, else 0.
  int is_yes;
  // 1 if the answer is no, else 0.
  int is_no;
  // GLOBCAST_ERROR_WORK_LIMIT if the query was not decided, else 0.
  int error;
} globcast_answer;

// An entry of a map.
typedef struct {
  // The map's own copy of the pattern, valid until the entry is removed or the map is freed.
  const char *pattern;
  // The length of `pattern`.
  size_t len;
  // The value that was inserted with `pattern`.
  void *value;
} globcast_entry;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Returns the library's version, such as "0.3.0", as a static NUL-terminated string.
const char *globcast_version(void);

// Makes the library use `allocate` and `deallocate` instead of malloc and free. Returns 0.
//
// Call this once, before any other function. If an allocator is already set, or the library has
// allocated on any thread, the call changes nothing and returns GLOBCAST_ERROR_TOO_LATE.
//
// The hooks run on every thread that uses the library, including threads that only match. They
// must not call the library, throw or longjmp.
int globcast_set_allocator(globcast_allocate_fn allocate, globcast_deallocate_fn deallocate);

// Compiles a copy of `pattern` in O(`len`) time. Returns NULL only if `len` is 4 GiB or more.
globcast_glob *globcast_glob_new(const char *pattern, size_t len, int nocase);

// Like `globcast_glob_new`, with the given `options`.
globcast_glob *globcast_glob_new_with_options(const char *pattern,
                                              size_t len,
                                              globcast_options options);

// Returns a copy of `glob`, in time linear in the pattern's length. Never returns NULL.
globcast_glob *globcast_glob_clone(const globcast_glob *glob);

// Frees `glob`, which may be NULL.
void globcast_glob_free(globcast_glob *glob);

// Returns the cost of the pattern: a measure of the work that it can add to each match of a map,
// and of its memory there. Limit the sum for each untrusted client. Takes O(pattern length) time.
//
// "user:7:*" costs 1, "*:cart:*" costs 17 and "*a?b*" costs 325.
size_t globcast_glob_cost(const globcast_glob *glob);

// Returns the bytes that `glob` has allocated, in O(number of stars) time.
size_t globcast_glob_memory_usage(const globcast_glob *glob);

// Returns 1 if the pattern matches all of `subject`, as in PUBLISH, else 0.
int globcast_glob_is_match(const globcast_glob *glob, const char *subject, size_t len);

// Like `globcast_glob_is_match`, for KEYS and SCAN, where the pattern "*" also matches the
// empty key.
int globcast_glob_is_key_match(const globcast_glob *glob, const char *key, size_t len);

// Like `globcast_glob_is_match`, and also reports the bytes that each group of consecutive stars
// matched. From left to right, each group matches as few bytes as it can.
//
// On 1, the ranges of the first `capacity` groups are written to `ranges`, and the total number of
// groups to `count`. `ranges` may be NULL if `capacity` is 0, and `count` may be NULL.
int globcast_glob_captures(const globcast_glob *glob,
                           const char *subject,
                           size_t len,
                           globcast_range *ranges,
                           size_t capacity,
                           size_t *count);

// Returns the only key that matches, so that a lookup can replace a scan, and writes its length to
// `len`. Returns NULL unless exactly one key matches.
const char *globcast_glob_as_literal(const globcast_glob *glob, size_t *len);

// Returns the prefix that all matching keys share, and writes its length to `len`. Never returns
// NULL. In case-insensitive mode the prefix ends before the first letter.
const char *globcast_glob_literal_prefix(const globcast_glob *glob, size_t *len);

// Returns an exclusive upper bound on the matching keys in bytewise order, and writes its length
// to `len`. Returns NULL if the range is unbounded.
//
// To scan an ordered store, start at the literal prefix or at your cursor, whichever is greater,
// and stop at this bound. Test each key in the range with `globcast_glob_is_key_match`.
const char *globcast_glob_key_range_end(const globcast_glob *glob, size_t *len);

// Returns the Redis Cluster hash tag that all matching keys share, so that a scan can visit one
// slot, and writes its length to `len`. Returns NULL if there is no such tag.
const char *globcast_glob_hash_tag(const globcast_glob *glob, size_t *len);

// Returns an empty map. Never returns NULL.
globcast_map *globcast_map_new(int nocase);

// Like `globcast_map_new`, with the given `options`.
globcast_map *globcast_map_new_with_options(globcast_options options);

// Frees `map`, which may be NULL. To free its values, call `globcast_map_for_each` first.
void globcast_map_free(globcast_map *map);

// Returns a copy of `map` with the same values, in time linear in its size. Never returns NULL.
globcast_map *globcast_map_clone(const globcast_map *map);

// Removes all patterns and frees their memory. The map keeps its options. To free the values, call
// `globcast_map_for_each` first.
void globcast_map_clear(globcast_map *map);

// Frees spare capacity, and drops the stale index data of removed patterns. Takes about as long as
// inserting every pattern.
void globcast_map_shrink_to_fit(globcast_map *map);

// Returns the number of patterns, in O(1) time.
size_t globcast_map_len(const globcast_map *map);

// Returns the bytes that `map` has allocated, including its copies of the patterns, in O(1) time.
// The result is within 15% of the bytes requested from the allocator.
size_t globcast_map_memory_usage(const globcast_map *map);

// Sets the value of `pattern`, in amortized time linear in `len`. The pattern is copied.
//
// Returns 1 if the pattern is new, 0 if its value was replaced, or GLOBCAST_ERROR_PATTERN_TOO_LONG
// or GLOBCAST_ERROR_MAP_FULL. To free a replaced value, call `globcast_map_get` first.
int globcast_map_insert(globcast_map *map, const char *pattern, size_t len, void *value);

// Removes `pattern`, in amortized time linear in `len`. Returns 1 if it was present, else 0. On 1,
// its value is written to `value`, which may be NULL. On 0, nothing is allocated.
int globcast_map_remove(globcast_map *map, const char *pattern, size_t len, void **value);

// Looks up `pattern` by its bytes, in O(`len`) time. Returns 1 if it is present, else 0. On 1, its
// value is written to `value`, which may be NULL. Never allocates.
int globcast_map_get(const globcast_map *map, const char *pattern, size_t len, void **value);

// Returns 1 if any pattern matches `subject`, else 0.
int globcast_map_is_match(const globcast_map *map, const char *subject, size_t len);

// Calls `visit` once for each entry whose pattern matches `subject`, in arbitrary order, until
// `visit` returns nonzero. Returns the number of calls.
//
// `context` is passed to `visit`, and may be NULL. `subject` must not change during the call.
size_t globcast_map_for_each_match(const globcast_map *map,
                                   const char *subject,
                                   size_t len,
                                   globcast_visit_fn visit,
                                   void *context);

// Like `globcast_map_for_each_match`, for every entry.
size_t globcast_map_for_each(const globcast_map *map, globcast_visit_fn visit, void *context);

// Returns 1 if `pattern` matches all of `subject`, as in PUBLISH, else 0.
//
// The pattern may have any length. From 4 GiB it is never compiled, and the worst case is
// O(`pattern_len` * `subject_len`) time.
int globcast_matches(const char *pattern,
                     size_t pattern_len,
                     const char *subject,
                     size_t subject_len,
                     int nocase);

// Like `globcast_matches`, with the given `options`.
int globcast_matches_with_options(const char *pattern,
                                  size_t pattern_len,
                                  const char *subject,
                                  size_t subject_len,
                                  globcast_options options);

// Like `globcast_matches`, for KEYS and SCAN, where the pattern "*" also matches the empty key.
int globcast_matches_key(const char *pattern, size_t pattern_len, const char *key, size_t key_len);

// Builds the pattern that matches only `text`, and returns its length, which is at most 2 * `len`.
//
// The pattern is written to `out`, without a NUL terminator, only if it fits in `capacity` bytes.
// `out` may be NULL if `capacity` is 0.
size_t globcast_escape(const char *text, size_t len, char *out, size_t capacity);

// Returns whether `glob` matches every subject that `other` matches, each with its own options.
//
// Typical patterns take time linear in their lengths. The worst case is exponential, and stops at
// the work limit.
globcast_answer globcast_glob_covers(const globcast_glob *glob, const globcast_glob *other);

// Returns whether some subject matches both `glob` and `other`, each with its own options.
//
// Typical patterns take time linear in their lengths. The worst case is quadratic, and stops at
// the work limit.
globcast_answer globcast_glob_overlaps(const globcast_glob *glob, const globcast_glob *other);

// Returns whether a single pattern in `map` covers `glob`. On yes, an arbitrary covering entry is
// written to `entry`, which may be NULL.
//
// Costs one match of the map, plus a `globcast_glob_covers` for each candidate that the match
// finds. One work limit applies to all the candidates together.
globcast_answer globcast_map_find_covering(const globcast_map *map,
                                           const globcast_glob *glob,
                                           globcast_entry *entry);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GLOBCAST_H */
