/** @file
 * Views and functions: what primitives read, write and apply.
 *
 * A view is a typed range of items, in memory or computed on demand. Views nest, and a nest is
 * fused into the kernel of the primitive that takes it.
 *
 * Views and functions are plain values: copy them, return them, never free them. They borrow
 * memory, layouts and text, which must last until the call that takes them returns.
 *
 * A constructor that is given bad arguments returns an invalid value, as does any constructor
 * given an invalid value. The call that takes it is refused with the original cause.
 * A zeroed value means "not given", in options.
 */
#ifndef ANYWARP_VIEW_H
#define ANYWARP_VIEW_H

#include <anywarp/type.h>

AW_BEGIN_DECLS

/** The parts one view or function may have: one for each constructor that went into it.
 * Slices, strides, reversals and fields of memory, or of each other, take none. */
#define AW_MAX_PARTS 48

/** The most views in one aw_map() or aw_zip(). */
#define AW_MAX_INPUTS 8

/** The longest text of a function or its helper source, in bytes. */
#define AW_MAX_TEXT (1U << 20)

/** @cond PRIVATE */
typedef struct aw_part {
    uint16_t kind, children, span, flags;
    aw_type type;
    uint64_t capacity;
    uint64_t start;
    int64_t step;
    uint64_t value;
    const void *address;
    const char *text;
} aw_part;

typedef struct aw_parts {
    uint32_t count;
    uint32_t status;
    union {
        aw_part list[AW_MAX_PARTS];
        char message[256];
    } as;
} aw_parts;
/** @endcond */

/** A typed range of items. Its contents are private; its size is fixed. */
typedef struct aw_view {
    aw_parts parts;
} aw_view;

/** A built-in operator or a piece of OpenCL C. Its contents are private; its size is fixed. */
typedef struct aw_function {
    aw_parts parts;
} aw_function;

/** @name Memory
 * @{ */

/** `count` items of host memory. A call copies them as needed, and waits before it returns. */
AW_API aw_view aw_host(aw_type type, void *items, uint64_t count);

/** Host memory that can only be read. */
AW_API aw_view aw_host_const(aw_type type, const void *items, uint64_t count);

/** The first `count` items of your own buffer or sub-buffer. Nothing is copied, nothing waits. */
AW_API aw_view aw_buffer(aw_type type, cl_mem buffer, uint64_t count);

/** `count` items of shared virtual memory, anywhere within what clSVMAlloc() gave on the same
 * OpenCL context. Nothing is copied, nothing waits. Coarse-grained memory must not be mapped while
 * a call's work runs. A device without SVM refuses it with AW_ERROR_UNSUPPORTED. */
AW_API aw_view aw_svm(aw_type type, void *items, uint64_t count);

/** @}
 * @name Values
 * One-item views that hold their value, for `.init`, aw_constant() and aw_bind().
 * For any other type use a one-item host view, which is read at the call.
 * @{ */

AW_API aw_view aw_i32(int32_t value);
AW_API aw_view aw_u32(uint32_t value);
AW_API aw_view aw_i64(int64_t value);
AW_API aw_view aw_u64(uint64_t value);
AW_API aw_view aw_f32(float value);
AW_API aw_view aw_f64(double value);

/** @}
 * @name Parts of a view
 * Each can be written if `view` can.
 * @{ */

/** `count` items from index `start`. */
AW_API aw_view aw_slice(aw_view view, uint64_t start, uint64_t count);

/** Items 0, `step`, 2 `step`, and so on. */
AW_API aw_view aw_stride(aw_view view, uint64_t step);

/** The items from last to first. */
AW_API aw_view aw_reverse(aw_view view);

/** The items in a random order, which depends only on `seed` and their number, on any device.
 * It takes no memory, and is not fit for cryptography. */
AW_API aw_view aw_shuffled(aw_view view, uint64_t seed);

/** One member of each struct, or one component ("x", "y", "z", "w", "s0" to "sf") of each vector.
 * An element of an array member is named as in C: "uv[1]". A field of anything but memory can only
 * be read. */
AW_API aw_view aw_field(aw_view view, const char *name);

/** The first `count` items, where `count` is a one-item integer view read in queue order.
 * It lets one call's count output size the next call with no read-back. The capacity stays that of
 * `view`. A count outside the view is clamped, and surfaces as AW_ERROR_DATA. */
AW_API aw_view aw_take(aw_view view, aw_view count);

/** All but the first `count` items; `count` is as for aw_take(). */
AW_API aw_view aw_drop(aw_view view, aw_view count);

/** Item i is `source[indices[i]]`; written, it scatters. An index outside `source` reads zeros or
 * writes nothing, and surfaces as AW_ERROR_DATA. Of writes to one index, any one wins. */
AW_API aw_view aw_gather(aw_view source, aw_view indices);

/** The same bytes, as items of `type`; nothing is converted. If the two types have one size, `view`
 * may be anything but a zip. Otherwise it must be contiguous memory, aligned for `type`, that holds
 * a whole number of them. */
AW_API aw_view aw_reinterpret(aw_type type, aw_view view);

/** @}
 * @name Computed views
 * @{ */

/** `first`, `first` + 1, and so on, converted to the scalar `type`. */
AW_API aw_view aw_counting(aw_type type, int64_t first, uint64_t count);

/** The one-item view `item`, `count` times. */
AW_API aw_view aw_constant(aw_view item, uint64_t count);

/** Each item of `view` `times` times, before the next: a, a, b, b. Beside aw_by_rows() of a matrix
 * with `times` columns, it gives each row its own item. */
AW_API aw_view aw_repeat_each(aw_view view, uint64_t times);

/** All of `view`, `times` times over: a, b, a, b. Beside aw_by_rows() of a matrix with `times`
 * rows, it gives each column its own item. */
AW_API aw_view aw_repeat_all(aw_view view, uint64_t times);

/** An output that drops what is written to it. */
AW_API aw_view aw_discard(aw_type type, uint64_t count);

/** Item i is `function` of item i of each input, which it sees as `a`, `b`, and so on.
 * A primitive may evaluate an item more than once, or not at all, unless `function` writes: see
 * aw_bind_writable().
 *
 * The inputs have one length. Where only the device can tell that they differ, the map is as long
 * as the shortest, and AW_ERROR_DATA surfaces. */
AW_API aw_view aw_map_n(aw_type type, aw_function function, const aw_view *inputs, size_t count);

/** An output of `type` that writes `function` of each item, which it sees as `a`, to `out`.
 * To work in place on items that are stored in another form, read them through aw_map(). */
AW_API aw_view aw_map_output(aw_type type, aw_function function, aw_view out);

/** An output of `type` that runs `function` on each item written to it, as `a`, in no particular
 * order. The function returns nothing, and acts through aw_bind_writable(). */
AW_API aw_view aw_sink(aw_type type, aw_function function, uint64_t count);

/** Item i is a tuple of item i of each view, with members `s0`, `s1`, and so on. It can be written
 * if they all can, and converts to and from a struct or vector with as many members. The views have
 * one length, as for aw_map_n(), except that an output needs only enough room in each. */
AW_API aw_view aw_zip_n(const aw_view *views, size_t count);

#define AW_VIEW_LIST(...) AW_LIST(aw_view, __VA_ARGS__)

/** aw_map_n() with the inputs listed. */
#define aw_map(type, function, ...) aw_map_n(type, function, AW_VIEW_LIST(__VA_ARGS__))

/** aw_zip_n() with the views listed. */
#define aw_zip(...) aw_zip_n(AW_VIEW_LIST(__VA_ARGS__))

/** @}
 * @name Asking about a view
 * @{ */

/** AW_OK, or why `view` is invalid, with the cause in aw_last_error(). */
AW_API aw_status aw_view_status(aw_view view);

/** The most items `view` can have: its length, unless that is on the device. 0 if invalid. */
AW_API uint64_t aw_view_capacity(aw_view view);

/** The item type; 0 for a zip or an invalid view. */
AW_API aw_type aw_view_type(aw_view view);

/** The buffer behind a view of device memory, or NULL for SVM or any other view. Not retained.
 * `byte_offset`, unless NULL, gets the place of the first item. */
AW_API cl_mem aw_view_buffer(aw_view view, uint64_t *byte_offset);

/** @} */

AW_END_DECLS

#endif
