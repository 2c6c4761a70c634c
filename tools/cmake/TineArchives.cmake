# Run before a suite is linked: writes to OUTPUT the options that ask for each TEST in ARCHIVES.
cmake_policy(VERSION 3.18...3.25)

set(options "")
list(FILTER ARCHIVES EXCLUDE REGEX "^$")
foreach(archive IN LISTS ARCHIVES)
  file(STRINGS "${archive}" strings REGEX "tine_test_")
  string(REGEX MATCHALL "tine_test_[A-Za-z0-9_]+" tests "${strings}")
  list(REMOVE_DUPLICATES tests)
  list(TRANSFORM tests PREPEND "-Wl,--undefined=")
  list(APPEND options ${tests})
endforeach()
list(JOIN options "\n" options)
file(WRITE "${OUTPUT}" "${options}\n")
