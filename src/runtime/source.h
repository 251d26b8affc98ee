/* Finding `.cl` files, and resolving their includes. Drivers disagree on -I, so they get one text.
 */
#ifndef AWI_RUNTIME_SOURCE_H
#define AWI_RUNTIME_SOURCE_H

#include "support/text.h"

enum { AWI_MAX_SOURCE_BYTES = 16 << 20, AWI_MAX_INCLUDE_DEPTH = 64 };

/* The copy of cl/ that is built into the library, and a hash of it. */
typedef struct awi_embedded_file {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} awi_embedded_file;

extern const awi_embedded_file awi_embedded_files[];
extern const size_t awi_embedded_file_count;
extern const char awi_kernels_id[];

/* Sets `*dir`, to be freed, to `asked`, or the installed directory if it holds this build's
 * kernels, or NULL for the built-in copy. */
aw_status awi_find_kernel_dir(const char *asked, char **dir);

/* Appends `text`, known as `name` in messages, with its includes replaced by their files.
 *
 * <anywarp/FILE> is FILE in `kernel_dir`, and "FILE" lies beside the file that names it.
 * A file that cannot be read becomes an #error, since it may be in a branch that is not taken. */
aw_status awi_expand_source(const char *kernel_dir, const char *name, const char *text,
                            awi_text *expanded);

/* The same, looking for files in the -I directories of compiler `flags` too, which may be NULL. */
aw_status awi_expand_with_flags(const char *kernel_dir, const char *flags, const char *name,
                                const char *text, awi_text *expanded);

#endif
