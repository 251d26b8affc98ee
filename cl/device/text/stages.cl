/* The small kernels that work only on scratch memory. They share a program, since starting the
 * compiler takes longer than any of them. */
#include "burrows_wheeler.cl"
#include "checksum.cl"
#include "suffixes.cl"
