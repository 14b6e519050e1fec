find_package(yaml-cpp REQUIRED)
find_library(CCTZ cctz REQUIRED)
find_library(LIBCSV csv REQUIRED)

tenure_library(base PUBLIC fmt::fmt Boost::json PRIVATE sodium yaml-cpp z ${CCTZ} ${LIBCSV})
