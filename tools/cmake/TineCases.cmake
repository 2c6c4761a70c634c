# Read by CTest: makes a test of each case of a suite.
cmake_policy(VERSION 3.18...3.25)

# The driver prints a call of this for each case. Its other variables are tine_add_cases()'s.
# `tail` may hold semicolons and brackets, so it never goes through a list.
function(tine_add_case tail)
  set(name "${target}${tail}")
  add_test("${name}" "${driver}" ${options} -- "${suite}${tail}")
  set_tests_properties("${name}" PROPERTIES
    WORKING_DIRECTORY "${folder}" SKIP_RETURN_CODE 77 LABELS "${ARGN}" ${properties})
  if("serial" IN_LIST ARGN)
    set_tests_properties("${name}" PROPERTIES RUN_SERIAL TRUE)
  endif()
  # The list does not say which lock a case holds, so all holders take turns.
  if("lock" IN_LIST ARGN)
    set_tests_properties("${name}" PROPERTIES RESOURCE_LOCK tine)
  endif()
endfunction()

# The other suites can run without this one. But its labels are unknown, so -L would leave the
# failing test out. CTest does not pass its options on to scripts.
function(tine_add_unbuilt target suite driver)
  file(STRINGS /proc/self/cmdline by_label REGEX "^(-L|--label-regex)(=|$)")
  if(by_label)
    message(FATAL_ERROR "The suite ${target} is not built, so -L cannot find its cases; build it")
  endif()
  message(WARNING "The suite ${target} is not built: there is no ${suite}")
  add_test("${target}::NOT_BUILT" "${driver}" -- "${suite}")
endfunction()

# A suite that is built but cannot be listed stops CTest, so that no filter hides the error.
function(tine_add_cases target suite driver folder options properties)
  if(NOT EXISTS "${suite}")
    tine_add_unbuilt("${target}" "${suite}" "${driver}")
    return()
  endif()
  execute_process(COMMAND "${driver}" --ctest ${options} -- "${suite}"
    WORKING_DIRECTORY "${folder}" RESULT_VARIABLE status OUTPUT_VARIABLE calls)
  if(NOT status STREQUAL "0")
    message(FATAL_ERROR "The cases of ${target} cannot be listed (${status})")
  endif()
  cmake_language(EVAL CODE "${calls}")
endfunction()
