find_package(AWSSDK REQUIRED COMPONENTS s3)
find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

sakia_module(store sakia_base aws-cpp-sdk-s3 aws-cpp-sdk-core AWS::aws-checksums CURL::libcurl
             OpenSSL::Crypto)
