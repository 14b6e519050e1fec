add_executable(scheduler_bench main.cpp load.cpp plain_scan.cpp)
target_link_libraries(scheduler_bench PRIVATE scheduler)
