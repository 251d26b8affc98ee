/** @file
 * anywarp: parallel primitives for any OpenCL device. This header includes all the others.
 *
 * Every primitive takes the context, its inputs, its outputs, any function it requires, and then
 * options. Counts are 64-bit, and zero items is valid everywhere.
 *
 * aw_copy(), aw_transform(), aw_reduce(), aw_scan(), aw_select(), aw_histogram() and aw_sort() take
 * host views of any size: what does not fit on the device goes through it in pieces.
 */
#ifndef ANYWARP_H
#define ANYWARP_H

#include <anywarp/context.h>
#include <anywarp/dense.h>
#include <anywarp/function.h>
#include <anywarp/group.h>
#include <anywarp/hash.h>
#include <anywarp/histogram.h>
#include <anywarp/kernel.h>
#include <anywarp/list.h>
#include <anywarp/matrix.h>
#include <anywarp/memory.h>
#include <anywarp/merge.h>
#include <anywarp/move.h>
#include <anywarp/partition.h>
#include <anywarp/query.h>
#include <anywarp/random.h>
#include <anywarp/reduce.h>
#include <anywarp/runs.h>
#include <anywarp/scan.h>
#include <anywarp/search.h>
#include <anywarp/segments.h>
#include <anywarp/select.h>
#include <anywarp/sort.h>
#include <anywarp/sparse.h>
#include <anywarp/text.h>
#include <anywarp/top.h>
#include <anywarp/transform.h>
#include <anywarp/tuning.h>

#endif
