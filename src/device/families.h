/* The families of kernels that share a tile shape. */
#ifndef AWI_DEVICE_FAMILIES_H
#define AWI_DEVICE_FAMILIES_H

typedef enum awi_family {
    AWI_FAMILY_COPY,
    AWI_FAMILY_EACH,
    /* Binary searches, one a work-item. They wait on memory, so small groups spread them widely. */
    AWI_FAMILY_SEEK,
    AWI_FAMILY_FIXED_TREE,
    AWI_FAMILY_DIFFERENCES,
    AWI_FAMILY_REDUCE,
    AWI_FAMILY_SCAN,
    /* Scans whose sums round, as floats do. */
    AWI_FAMILY_SCAN_ROUNDING,
    AWI_FAMILY_SELECT,
    /* A reduce and a select that read a hash table's look-ups. */
    AWI_FAMILY_PROBE_REDUCE,
    AWI_FAMILY_PROBE_SELECT,
    AWI_FAMILY_EXTREMES,
    AWI_FAMILY_FIND,
    AWI_FAMILY_UNIQUE,
    AWI_FAMILY_UNIQUE_PAIRS,
    AWI_FAMILY_RUN_LENGTHS,
    /* Long packets mean fewer sums across lanes, but a scan stores those of over 16 bytes through
       local memory. */
    AWI_FAMILY_REDUCE_BY_KEY,
    AWI_FAMILY_SCAN_BY_KEY,
    /* A packet is one node of the search tree. A work-item takes `rows` needles at once. */
    AWI_FAMILY_SEARCH,
    AWI_FAMILY_MERGE,
    AWI_FAMILY_SETS,
    /* Operations that write items of both inputs. */
    AWI_FAMILY_SET_UNIONS,
    AWI_FAMILY_RADIX_SMALL,
    /* `rows` is how many sorted runs a work-item searches at once. */
    AWI_FAMILY_RADIX_INTERLEAVE,
    /* The search for digits that vary, off the single-pass path. */
    AWI_FAMILY_DIGIT_HISTOGRAM,
    AWI_FAMILY_RADIX_PASS,
    /* For the multi-pass path, when RADIX_PASS's tiles would leave most compute units idle. */
    AWI_FAMILY_RADIX_SHORT_PASS,
    AWI_FAMILY_BUCKET_HISTOGRAM,
    AWI_FAMILY_BUCKET_PARTITION,
    AWI_FAMILY_BUCKET_LOCAL_SORT,
    AWI_FAMILY_MERGE_SORT_TILES,
    AWI_FAMILY_MERGE_SORT_PASS,
    AWI_FAMILY_PARTITION,
    /* A stencil or a third part takes more registers for each item. */
    AWI_FAMILY_PARTITION_HEAVY,
    AWI_FAMILY_MULTISPLIT,
    /* Over 256 buckets, which need longer tiles to make runs of a useful length. */
    AWI_FAMILY_MULTISPLIT_WIDE,
    AWI_FAMILY_SEGMENTED_REDUCE,
    AWI_FAMILY_SEGMENTED_EXTREMES,
    AWI_FAMILY_SEGMENTED_SCAN,
    /* A work-item sorts `packet_bytes` / 4 entries, whatever their size. */
    AWI_FAMILY_SEGMENTED_SORT_SHORT,
    AWI_FAMILY_SEGMENTED_SORT_LONG,
    AWI_FAMILY_EVEN_REDUCE,
    /* A packet is neighbouring columns of a matrix, and `rows` are the matrix's. */
    AWI_FAMILY_COLUMN_REDUCE,
    AWI_FAMILY_COLUMN_SCAN,
    /* A patch of a matrix in local memory, of which a work-item moves `rows` packets. */
    AWI_FAMILY_MATRIX_PATCH,
    /* The largest tile in which a work-group sorts one segment by digits. */
    AWI_FAMILY_EVEN_SORT,
    AWI_FAMILY_SPREAD,
    AWI_FAMILY_COPY_WORDS,
    /* The largest work-group; short rows take smaller ones. `rows` keys are loaded at once. */
    AWI_FAMILY_TOP,
    AWI_FAMILY_TOP_SIEVE,
    AWI_FAMILY_PROBE_TOP,
    AWI_FAMILY_TOP_FILTER,
    AWI_FAMILY_HISTOGRAM,
    /* Work-groups shrink until their tables fit, and take more rows to make up for it. */
    AWI_FAMILY_GROUP,
    AWI_FAMILY_GROUP_KEYS,
    AWI_FAMILY_CSR_MULTIPLY,
    /* A step takes `rows` packets of the inner dimension. */
    AWI_FAMILY_MULTIPLY,
    AWI_FAMILY_TRANSPOSE,
    AWI_FAMILY_TRIDIAGONAL,
    AWI_FAMILY_HASH_BUILD,
    /* Ever longer tiles, for more keys: a shape sorts up to `group_size` tiles of them. */
    AWI_FAMILY_HASH_SORT,
    AWI_FAMILY_HASH_LONG_SORT,
    AWI_FAMILY_RANDOM,
    AWI_FAMILY_HUFFMAN,
    AWI_FAMILY_MOVE_TO_FRONT,
    AWI_FAMILY_COUNT
} awi_family;

/* As tuning files and aw_set_tile_shape() spell it, so it never changes. */
const char *awi_family_name(awi_family family);

#endif
