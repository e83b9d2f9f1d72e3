#include "celmill/import/text_formats.h"
