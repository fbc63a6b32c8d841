# Written on the public API alone, as any other target would be.
sakia_module(target_s3 sakia_singer sakia_format sakia_store sakia_base)
target_compile_definitions(sakia_target_s3 PRIVATE SAKIA_VERSION="${PROJECT_VERSION}")
