#include "celmill/sprite/transform.h"
