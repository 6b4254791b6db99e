#include "record/engine.h"

const struct engine *engine;
