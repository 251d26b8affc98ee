/** @file
 * AW_OPTIONS() and AW_LIST() for C++, which has no compound literals. base.h includes this.
 */
#ifndef ANYWARP_CXX_H
#define ANYWARP_CXX_H

#include <stddef.h>

/** @cond PRIVATE */
#ifdef __cplusplus

/* Options leave most fields out, which -Wextra would report. Clang takes a pragma within an
 * expression. GCC does not, but keeps quiet about a system header's macros. */
#ifdef __clang__
#define AW_PARTLY_GIVEN(...)                                                 \
    _Pragma("clang diagnostic push")                                         \
        _Pragma("clang diagnostic ignored \"-Wmissing-field-initializers\"") \
            __VA_ARGS__ _Pragma("clang diagnostic pop")
#else
#define AW_PARTLY_GIVEN(...) __VA_ARGS__
#if defined(__GNUC__) && __INCLUDE_LEVEL__
#pragma GCC system_header
#endif
#endif

/* Clang then warns of a pointer that outlives the options. */
#ifdef __clang__
#define AW_LIFETIME_BOUND [[clang::lifetimebound]]
#else
#define AW_LIFETIME_BOUND
#endif

extern "C++" {

/* It can stand for NULL, so that the two can be the arms of one `?:`. */
template <class T> struct aw_held_options {
    T options;
    explicit aw_held_options(const T &given) : options(given)
    {
    }
    aw_held_options(decltype(nullptr)) : options()
    {
    }
    operator const T *() const AW_LIFETIME_BOUND
    {
        return options.size ? &options : nullptr;
    }
};

template <class T, size_t N> const T *aw_list_items(const T (&items)[N])
{
    return items;
}

/* Only for sizeof, which counts the items without evaluating them again. */
template <class T, size_t N> char (&aw_list_count(const T (&items)[N]))[N];
}

#define AW_OPTIONS(type, ...) \
    aw_held_options<type>(AW_PARTLY_GIVEN(type{.size = sizeof(type), __VA_ARGS__}))
#define AW_LIST(type, ...) \
    aw_list_items<type>({__VA_ARGS__}), sizeof(aw_list_count<type>({__VA_ARGS__}))

#endif
/** @endcond */

#endif
