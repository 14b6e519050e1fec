tenure_library(site PUBLIC base scheduler PRIVATE yaml-cpp)
