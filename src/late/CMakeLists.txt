# To load every library takes twice as long as all else that `tenure submit` does. So the C libraries
# are linked as `late::NAME`: on x86-64, through stubs that load one at its first call.
set(libraries cjose crypto csv curl lber ldap pq sodium sqlite3 ssl z)

enable_language(ASM)
tenure_library(late PUBLIC fmt::fmt PRIVATE ${CMAKE_DL_LIBS})
foreach(name IN LISTS libraries)
  find_library(${name}_file ${name} REQUIRED)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${${name}_file})
  execute_process(COMMAND ${CMAKE_READELF} --wide --dynamic --dyn-syms ${${name}_file}
                  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "soname: \\[([^]]+)" soname "${listing}")
  set(soname ${CMAKE_MATCH_1})
  string(APPEND sonames "\"${soname}\",\n")

  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    string(REGEX MATCHALL "FUNC +GLOBAL +DEFAULT +[0-9]+ [A-Za-z0-9_]+(@@|\n)" stubs "${listing}")
    list(TRANSFORM stubs REPLACE "^.* ([A-Za-z0-9_]+)(@@|\n)$" "stub \\1\n")
    string(JOIN "" stubs ${stubs})
    file(CONFIGURE OUTPUT ${name}.S @ONLY CONTENT
         "#include \"${CMAKE_CURRENT_SOURCE_DIR}/stubs.S\"\nlibrary @soname@\n@stubs@")
    add_library(late_${name} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${name}.S)
    target_link_libraries(late_${name} PRIVATE late)
  else()
    add_library(late_${name} INTERFACE)
    target_link_libraries(late_${name} INTERFACE ${${name}_file})
  endif()
  add_library(late::${name} ALIAS late_${name})
endforeach()
file(CONFIGURE OUTPUT sonames.inc CONTENT "@sonames@" @ONLY)
target_include_directories(late PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# `ldd` shows none of them, so what is packed takes this list.
string(REGEX REPLACE "[\",]" "" sonames "${sonames}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/late-libraries CONTENT "@sonames@" @ONLY)
