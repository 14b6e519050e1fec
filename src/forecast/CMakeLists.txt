tenure_library(forecast PUBLIC base scheduler)
