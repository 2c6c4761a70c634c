cmake_minimum_required(VERSION 3.18)
project(ring C)

add_library(ring SHARED ring.c)

enable_testing()
find_package(Tine 0.2 REQUIRED)
tine_add_conftest(fixtures SOURCES conftest.c LIBRARIES ring)
tine_add_suite(test_ring SOURCES test_ring.c LIBRARIES ring)
tine_add_suite(test_device SOURCES test_device.c)
