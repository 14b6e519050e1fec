find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED)
tenure_library(http PUBLIC base PRIVATE CURL::libcurl OpenSSL::SSL Threads::Threads)
