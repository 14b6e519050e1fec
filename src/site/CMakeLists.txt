tenure_library(site PUBLIC base scheduler)
