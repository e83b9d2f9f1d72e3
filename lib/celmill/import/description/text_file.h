#include "celmill/import/text_file.h"
