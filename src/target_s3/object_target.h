// The Singer target that writes objects.
#pragma once

#include "sakia/cli.h"

namespace sakia {

TargetDefinition ObjectTargetDefinition();

}  // namespace sakia
