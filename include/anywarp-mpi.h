/** @file
 * Primitives over the ranks of an MPI communicator: the optional library anywarp-mpi.
 *
 * Each rank has one context. The data is the ranks' inputs end to end, in rank order, and any
 * rank's may be empty. Every rank of the communicator makes each call, with the same types and
 * options. Views may be on the host or the device, but no length may be on the device, and no
 * output a zip.
 *
 * A call waits for its work. If it goes wrong on any rank, every rank returns the status of the
 * lowest such rank, and has its message in aw_mpi_last_error(); outputs are then unspecified.
 * A call first does aw_wait(), so an earlier error of the context counts as its own.
 *
 * A failure of MPI itself goes to the communicator's error handler. If that returns, the call gives
 * AW_ERROR_DRIVER: on every rank, as long as MPI can still tell them. An inter-communicator is
 * refused.
 */
#ifndef ANYWARP_MPI_H
#define ANYWARP_MPI_H

#include <anywarp/anywarp.h>

#include <mpi.h>

AW_BEGIN_DECLS

/** The message of this thread's latest error in anywarp-mpi, starting with the rank. Never NULL. */
AW_API const char *aw_mpi_last_error(void);

/** aw_open() on every rank. Where a machine has several devices like the one that would be chosen,
 * its ranks take them in turn, unless the options give a queue or an index. */
AW_API aw_status aw_mpi_open(aw_context **context, MPI_Comm comm, const aw_open_options *options);

/** aw_reduce(). Every rank gets the result. How floats round depends on how the data is spread. */
AW_API aw_status aw_mpi_reduce(aw_context *context, MPI_Comm comm, aw_view in, aw_view out,
                               const aw_reduce_options *options);

/** aw_scan(). Each rank gets the outputs for its own inputs. */
AW_API aw_status aw_mpi_scan(aw_context *context, MPI_Comm comm, aw_view in, aw_view out,
                             const aw_scan_options *options);

/** aw_histogram(). Every rank gets all the bins. */
AW_API aw_status aw_mpi_histogram(aw_context *context, MPI_Comm comm, aw_view in, aw_view bins,
                                  const aw_histogram_options *options);

/** aw_sort(), stable across ranks, without the options `bits`, `by` and `indices`.
 *
 * The outputs, end to end, are the result, so their lengths must add up to the inputs'. Each is
 * filled exactly, whatever the keys: give them equal lengths to balance the data. Outputs may
 * overlap inputs. The communicator may have up to AW_MPI_MAX_SORT_RANKS ranks.
 */
AW_API aw_status aw_mpi_sort(aw_context *context, MPI_Comm comm, aw_view in, aw_view out,
                             const aw_sort_options *options);

#define AW_MPI_MAX_SORT_RANKS 4096

AW_END_DECLS

#endif
