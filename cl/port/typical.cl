/* A kernel that is built but never run. It asks of a compute unit what the library's kernels do
 * with rolled loops: a few dozen registers, local memory and barriers. As it requires no group
 * size, the driver says how large a work-group of such a kernel may be. */
kernel void typical(global uint16 *words, uint rounds)
{
    local uint shared[256];
    const size_t id = get_local_id(0);
    uint16 sums = words[2 * id], products = words[2 * id + 1];
    for (uint turn = 0; turn < rounds; turn++) {
        shared[id % 256] = sums.s0;
        barrier(CLK_LOCAL_MEM_FENCE); /* The writes come before other work-items' reads, */
        sums += products;
        products *= sums + shared[(id + turn) % 256];
        barrier(CLK_LOCAL_MEM_FENCE); /* and the reads before the next turn's writes. */
    }
    words[id] = sums ^ products;
}
