#include "celmill/image/components.h"
