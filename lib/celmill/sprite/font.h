#include "celmill/sprite/sprite.h"
