find_package(yaml-cpp REQUIRED)
find_library(CCTZ cctz REQUIRED)

tenure_library(base PUBLIC fmt::fmt Boost::json
               PRIVATE late::csv late::sodium late::z yaml-cpp ${CCTZ})
