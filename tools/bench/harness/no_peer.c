/* The build without CUDA: there is no peer to open, so nothing else here is reached. */
#include "peer.h"

const char *peer_open(const char *device_name)
{
    (void)device_name;
    return "";
}

void *peer_allocate(size_t bytes)
{
    (void)bytes;
    return NULL;
}

bool peer_copy(void *to, const void *from, size_t bytes)
{
    (void)to, (void)from, (void)bytes;
    return false;
}

bool peer_fill(void *to, int byte, size_t bytes)
{
    (void)to, (void)byte, (void)bytes;
    return false;
}

bool peer_wait(void)
{
    return false;
}

void peer_free(void *memory)
{
    (void)memory;
}

const char *peer_error(void)
{
    return "anywarp-bench was built without CUDA";
}
