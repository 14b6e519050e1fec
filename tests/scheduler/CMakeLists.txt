file(GLOB random_sources CONFIGURE_DEPENDS random/*.cpp)
add_executable(random_simulation ${random_sources})
target_link_libraries(random_simulation PRIVATE scheduler)
target_compile_options(random_simulation PRIVATE -O1)
add_test(NAME random_simulation COMMAND random_simulation 1 3000)

tenure_test(scheduler scheduler)
