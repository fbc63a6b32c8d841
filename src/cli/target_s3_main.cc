// `target-s3`: `sakia target` under the name that Singer pipelines call.

#include "target_s3/object_target.h"

int main(int argc, char** argv) {
  return sakia::RunTargetCli(sakia::ObjectTargetDefinition(), "target-s3", {argv + 1, argv + argc});
}
