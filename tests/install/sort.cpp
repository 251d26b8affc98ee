// sort.c in C++20, by way of a map and a zip.
#include <anywarp/anywarp.h>

#include <array>
#include <cstdio>

int main()
{
    std::array<int32_t, 4> keys{5, 1, 9, 5};
    std::array<uint32_t, 4> places{};
    const aw_view x = aw_host(AW_I32, keys.data(), keys.size());
    const aw_view in = aw_zip(x, aw_counting(AW_U32, 0, keys.size()));
    const aw_view out = aw_zip(x, aw_host(AW_U32, places.data(), places.size()));

    const auto options = AW_SORT(.descending = true, .by = aw_map(AW_I32, aw_expr("a / 2"), x));

    aw_context *aw;
    if (aw_open(&aw, AW_OPEN()) != AW_OK || aw_sort(aw, in, out, options) != AW_OK) {
        std::fprintf(stderr, "%s\n", aw_last_error());
        return 1;
    }
    for (size_t i = 0; i < keys.size(); i++)
        std::printf("%d:%u%c", keys[i], places[i], i + 1 < keys.size() ? ' ' : '\n');
    std::printf("kernels: %s\n", aw_kernel_dir(aw) ? aw_kernel_dir(aw) : "built in");
    aw_close(aw);
}
