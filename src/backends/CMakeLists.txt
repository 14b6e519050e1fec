tenure_library(backends PUBLIC base PRIVATE http late::sodium Threads::Threads ${CMAKE_DL_LIBS})

# Builds the shipped driver profiles into the program.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kubernetes/drivers.yaml)
file(READ kubernetes/drivers.yaml drivers)
file(CONFIGURE OUTPUT drivers.inc CONTENT "R\"yaml(@drivers@)yaml\"" @ONLY)
target_include_directories(backends PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
