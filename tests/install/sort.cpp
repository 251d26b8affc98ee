// sort.c in C++, where options are filled in by assignment.
#include <anywarp/anywarp.h>

#include <array>
#include <cstdio>

int main()
{
    std::array<int32_t, 4> keys{5, 1, 9, 5};
    std::array<uint32_t, 4> places{};
    const aw_view x = aw_host(AW_I32, keys.data(), keys.size());

    aw_sort_options options{};
    options.size = sizeof options;
    options.descending = true;
    options.values_in = aw_counting(AW_U32, 0, keys.size());
    options.values_out = aw_host(AW_U32, places.data(), places.size());

    aw_context *aw;
    if (aw_open(&aw, nullptr) != AW_OK || aw_sort(aw, x, x, &options) != AW_OK) {
        std::fprintf(stderr, "%s\n", aw_last_error());
        return 1;
    }
    for (size_t i = 0; i < keys.size(); i++)
        std::printf("%d:%u%c", keys[i], places[i], i + 1 < keys.size() ? ' ' : '\n');
    std::printf("kernels: %s\n", aw_kernel_dir(aw) ? aw_kernel_dir(aw) : "built in");
    aw_close(aw);
}
