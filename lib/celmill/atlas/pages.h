#include "celmill/atlas/atlas.h"
