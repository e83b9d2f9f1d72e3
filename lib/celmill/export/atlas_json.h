#include "celmill/export/writers.h"
