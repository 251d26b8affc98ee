#include "turns.h"

#include <fcntl.h>
#include <sys/stat.h>

static int turn_file = -1;

bool take_turns_through(const char *path)
{
    turn_file = open(path, O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
    return turn_file >= 0;
}

void take_turn(int action)
{
    if (turn_file >= 0)
        flock(turn_file, action);
}

void hold_off_timing(void)
{
    take_turn(LOCK_SH);
}
