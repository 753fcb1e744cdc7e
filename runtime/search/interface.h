/* unit.h, for code that is preprocessed. */
#ifndef FINECOV_RUNTIME_INTERFACE_H
#define FINECOV_RUNTIME_INTERFACE_H

#include "unit.h"

#endif
