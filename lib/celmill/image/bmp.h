#include "celmill/image/readers.h"
