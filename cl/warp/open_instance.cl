/* Starts an instance; see instance.cl. */
#ifdef AW_CONTEXT
#define AW_CONTEXT_PARAMETER AW_CONTEXT context,
#define AW_CONTEXT_ARGUMENT context,
#else
#define AW_CONTEXT_PARAMETER
#define AW_CONTEXT_ARGUMENT
#endif

#include "shuffle.cl"
#ifdef AW_OP
#include "scan.cl"
#endif
