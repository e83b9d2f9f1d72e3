#include "celmill/image/image.h"
