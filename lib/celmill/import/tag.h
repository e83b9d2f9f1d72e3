#include "celmill/import/art_metadata.h"
