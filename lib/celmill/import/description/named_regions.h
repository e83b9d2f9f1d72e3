#include "celmill/import/atlas_file.h"
