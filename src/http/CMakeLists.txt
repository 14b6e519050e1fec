tenure_library(http PUBLIC base PRIVATE late::crypto late::curl late::ssl Threads::Threads)
