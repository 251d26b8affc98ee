/* Sorts numbers that are spread over the ranks: mpirun -n 4 mpi-sort */
#include <anywarp-mpi.h>

#include <stdio.h>

enum { EACH = 250000 };

static uint32_t keys[EACH];

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int i = 0; i < EACH; i++)
        keys[i] = (uint32_t)((EACH - 1 - i) * ranks + rank);

    aw_context *aw;
    const aw_view mine = aw_host(AW_U32, keys, EACH);
    if (aw_mpi_open(&aw, MPI_COMM_WORLD, NULL) != AW_OK ||
        aw_mpi_sort(aw, MPI_COMM_WORLD, mine, mine, NULL) != AW_OK)
        fprintf(stderr, "%s\n", aw_mpi_last_error());
    aw_close(aw);

    printf("rank %d has %u to %u\n", rank, keys[0], keys[EACH - 1]);
    MPI_Finalize();
    return keys[0] != (uint32_t)(rank * EACH) || keys[EACH - 1] != keys[0] + EACH - 1;
}
