pkg_check_modules(ENET REQUIRED IMPORTED_TARGET libenet)

add_executable(latency latency.c lanes.c)
target_link_libraries(latency PRIVATE feelwire_shared PkgConfig::ENET)

add_executable(servo servo.c)
target_link_libraries(servo PRIVATE feelwire_sim)
