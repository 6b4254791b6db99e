#include "record/fast.h"

__thread struct fast_state fast = { .tick = FAST_CLOSED };
