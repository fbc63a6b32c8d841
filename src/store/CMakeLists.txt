find_package(AWSSDK REQUIRED COMPONENTS s3)
find_package(azure-identity-cpp REQUIRED)
find_package(azure-storage-blobs-cpp REQUIRED)
find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto SSL)

sakia_module(store sakia_base aws-cpp-sdk-s3 aws-cpp-sdk-core AWS::aws-checksums
             Azure::azure-identity Azure::azure-storage-blobs CURL::libcurl OpenSSL::SSL)
