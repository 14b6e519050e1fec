find_package(SQLite3 REQUIRED)
tenure_library(store PUBLIC base PRIVATE SQLite::SQLite3)

# Builds every file of migrations/ into the program, in the order of their names.
file(GLOB files CONFIGURE_DEPENDS migrations/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  file(READ ${file} sql)
  string(APPEND entries "Migration{\"${name}\", R\"sql(${sql})sql\"},\n")
endforeach()
file(CONFIGURE OUTPUT migration_files.inc CONTENT "@entries@" @ONLY)
target_include_directories(store PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
