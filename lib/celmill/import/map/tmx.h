#include "celmill/import/tiled/map.h"
