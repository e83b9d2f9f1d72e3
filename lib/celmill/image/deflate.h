#include "celmill/image/compression.h"
