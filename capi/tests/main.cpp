// Tests the installed library from C++, including an exception thrown by a visitor.

#include <globcast.h>

#include <memory>
#include <set>
#include <stdexcept>
#include <string_view>

#include "subprocess.h"

namespace {

using Map = std::unique_ptr<globcast_map, decltype(&globcast_map_free)>;
using Patterns = std::set<std::string_view>;

Map create_map(const Patterns &patterns) {
    Map map(globcast_map_new(0), globcast_map_free);
    for (auto pattern : patterns) {
        CHECK(globcast_map_insert(map.get(), pattern.data(), pattern.size(), nullptr) == 1);
    }
    return map;
}

void test_lambda_works_as_visitor() {
    Map map = create_map({"news.*", "*.tech", "log.*"});
    Patterns matched;
    auto collect = [](const char *pattern, size_t len, void *, void *context) {
        static_cast<Patterns *>(context)->emplace(pattern, len);
        return 0;
    };
    CHECK(globcast_map_for_each_match(map.get(), STR("news.tech"), collect, &matched) == 2);
    CHECK((matched == Patterns{"news.*", "*.tech"}));
}

// Returns only if the exception propagates out of the library.
void throw_from_visitor() {
    Map map = create_map({"*"});
    auto throw_error = [](const char *, size_t, void *, void *) -> int {
        throw std::runtime_error("");
    };
    suppress_abort_output();
    try {
        globcast_map_for_each_match(map.get(), STR("news"), throw_error, nullptr);
    } catch (const std::runtime_error &) {
    }
}

}  // namespace

int main() {
    test_lambda_works_as_visitor();
    CHECK(is_abort_status(run_in_child(throw_from_visitor)));
}
