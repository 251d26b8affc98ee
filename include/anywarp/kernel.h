/** @file
 * Building and launching your own kernels. docs/kernels.md covers the device's side.
 */
#ifndef ANYWARP_KERNEL_H
#define ANYWARP_KERNEL_H

#include <anywarp/view.h>

AW_BEGIN_DECLS

/** @name Programs
 * @{ */

/** Compiled kernels. A plain value: copy it, and never free it. It lasts until aw_close(). */
typedef struct aw_program {
    uint64_t key;        /**< Private. */
    uint32_t group[3];   /**< The shape of its work-groups, to be read only. */
    uint32_t group_size; /**< The product of those: AW_GROUP_SIZE in its kernels. */
} aw_program;

typedef struct aw_build_options {
    uint64_t size;
    const char *text; /**< OpenCL C. It goes ahead of `file`, so can hold that file's settings. */
    const char *file; /**< The path of an OpenCL C file. */

    /** The work-group's shape. By default it has one dimension, and a size that suits the device.
     * One that is not whole warps gets narrower warps, which exchange values through barriers. */
    uint64_t group[3];

    /** Structs that the source uses but does not declare; the list ends with 0. */
    const aw_type *types;

    /** More options for clBuildProgram(), such as "-D SIDE=16 -I kernels -cl-mad-enable". They
     * apply to the library's headers too. A `-cl-std=` here replaces the library's. */
    const char *flags;
} aw_build_options;

#define AW_BUILD(...) AW_OPTIONS(aw_build_options, __VA_ARGS__)

/** Compiles `text`, `file` or both, after `<anywarp/kernel.cl>`, or finds them in the cache.
 *
 * `#include "name"` finds a file beside the one that names it, or from `text`, in the working
 * directory; and failing that, in each `-I` directory of `flags`. Every call reads the files again.
 * With its includes, a source may have 16 MiB.
 * On error `*program` is zeroed, and calls that take it are refused.
 */
AW_API aw_status aw_build(aw_context *context, aw_program *program,
                          const aw_build_options *options);

/** The OpenCL program, to make and launch kernels of by your own calls. It is not retained.
 * NULL if `context` did not build `program`. */
AW_API cl_program aw_cl_program(aw_context *context, aw_program program);

/** What to build a program from by your own calls. Set `size` before passing one in. */
typedef struct aw_source {
    uint64_t size;
    const char *text;    /**< For clCreateProgramWithSource(). It includes no file. */
    const char *flags;   /**< For clBuildProgram(), on the context's device. */
    uint32_t group[3];   /**< The local size to launch each AW_KERNEL with. */
    uint32_t group_size; /**< The product of those. */
} aw_source;

/** Gives what aw_build() would compile, and compiles nothing. The strings last until aw_close(),
 * and what you build from them needs no context of the library's. On error `*source` is untouched.
 * AW_ERROR_UNSUPPORTED under Mesa before 26.1, which only aw_build() can make compile rightly.
 */
AW_API aw_status aw_get_source(aw_context *context, aw_source *source,
                               const aw_build_options *options);

/** @}
 * @name Launches
 * @{ */

/** How much to launch. Make one with the two functions below. */
typedef struct aw_grid {
    uint64_t extent[3];
    aw_flag counts_groups;
} aw_grid;

/** The most work-items of a grid along one dimension, and in all. */
#define AW_MAX_GRID_EXTENT UINT32_MAX
#define AW_MAX_GRID_SIZE (UINT64_C(1) << 48)

/** At least `x` by `y` by `z` work-items: each is rounded up to whole work-groups. */
AW_API aw_grid aw_over_items(uint64_t x, uint64_t y, uint64_t z);

/** `x` by `y` by `z` work-groups. */
AW_API aw_grid aw_over_groups(uint64_t x, uint64_t y, uint64_t z);

/** What one parameter of a kernel is given. Its contents are private; its size is fixed. */
typedef struct aw_argument {
    uint64_t kind;
    uint64_t bytes;
    aw_view view;
} aw_argument;

/** The most arguments of one launch. */
#define AW_MAX_ARGUMENTS 32

/** A view for an `AW_VIEW(const T, name)` parameter to read. One without `const` refuses it.
 *
 * Contiguous memory, or an aw_take() of it, is passed as it lies. Any other view is first copied to
 * scratch memory. A length on the device is checked, and is fixed before the kernel starts.
 *
 * A plain `global` or `constant` pointer takes a view too, and gets its first item but no length.
 * Items that do not start their buffer are then copied as well, unless they are SVM.
 */
AW_API aw_argument aw_arg_in(aw_view view);

/** A view for an `AW_VIEW(T, name)` parameter, or a plain `global` pointer, to read and write.
 *
 * A copy is copied back whole. It starts with the view's items, or with zeros where those cannot be
 * read, as in a sink or an aw_map_output(). */
AW_API aw_argument aw_arg_out(aw_view view);

/** For a parameter of the item's type: a value such as aw_f32(1), or one item of host memory with
 * at most 128 bytes, which is read at the call. */
AW_API aw_argument aw_arg_value(aw_view item);

/** `bytes` of local memory, for a `local T *` parameter. */
AW_API aw_argument aw_arg_local(uint64_t bytes);

/** Your own image or sampler, of the same OpenCL context. It must last until the launch returns,
 * and is not checked for overlap. */
AW_API aw_argument aw_arg_image(cl_mem image);
AW_API aw_argument aw_arg_sampler(cl_sampler sampler);

/** Runs the kernel `name` of `program` over `grid`, which may be empty.
 *
 * Arguments that do not match the kernel's parameters are refused. To see through typedefs and
 * structs, the first launch with them compiles the source again. What the kernel does with its
 * pointers is not checked.
 *
 * Overlap: an output may overlap inputs, but no other output.
 */
AW_API aw_status aw_launch_n(aw_context *context, aw_program program, const char *name,
                             aw_grid grid, const aw_argument *arguments, size_t count);

/** aw_launch_n() with the arguments listed. */
#define aw_launch(context, program, name, grid, ...) \
    aw_launch_n(context, program, name, grid, AW_LIST(aw_argument, __VA_ARGS__))

/** @}
 * @name Occupancy
 * @{ */

/** How much of a kernel the device can hold at once. Set `size` before passing one in. */
typedef struct aw_occupancy {
    uint64_t size;
    uint64_t local_bytes;     /**< That one work-group uses. */
    uint64_t groups_per_unit; /**< Resident on one compute unit. */
    uint64_t resident_groups; /**< On the whole device: the grid for a persistent kernel. */
    /** The size to build for, to have the most work-items resident at the same `local_bytes`. */
    uint64_t suggested_group_size;
} aw_occupancy;

/** Estimates the occupancy of a kernel that is given `local_bytes` through aw_arg_local().
 *
 * It counts work-items, work-groups and local memory. OpenCL does not report registers, so fewer
 * groups may fit: a kernel must not rely on the estimate to let its work-groups wait for each
 * other.
 */
AW_API aw_status aw_estimate_occupancy(aw_context *context, aw_program program, const char *name,
                                       uint64_t local_bytes, aw_occupancy *occupancy);

/** @} */

AW_END_DECLS

#endif
