find_package(CURL REQUIRED)
tenure_library(http PUBLIC base PRIVATE CURL::libcurl Threads::Threads)
