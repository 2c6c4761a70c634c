# find_package(Tine): imported targets, tine_add_suite() and tine_add_conftest().
# The manual is docs/build-systems.md.
if(CMAKE_VERSION VERSION_LESS 3.18)
  set(Tine_FOUND FALSE)
  set(Tine_NOT_FOUND_MESSAGE "Tine needs CMake 3.18 or later")
  return()
endif()
cmake_policy(VERSION 3.18...3.25)

function(_tine_import_library name file)
  add_library(Tine::${name} SHARED IMPORTED)
  set_target_properties(Tine::${name} PROPERTIES
    IMPORTED_LOCATION "${prefix}/lib/${file}"
    IMPORTED_SONAME "${file}"
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")
  target_link_libraries(Tine::${name} INTERFACE ${ARGN})
endfunction()

function(_tine_import_program name file)
  add_executable(Tine::${name} IMPORTED)
  set_target_properties(Tine::${name} PROPERTIES IMPORTED_LOCATION "${prefix}/${file}")
endfunction()

function(_tine_import)
  # Where /lib is a link to /usr/lib, the prefix is /usr.
  get_filename_component(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" REALPATH)
  get_filename_component(prefix "${here}/../../.." ABSOLUTE)
  _tine_import_library(tine libtine.so.0)
  _tine_import_library(audio libtine-audio.so.0 Tine::tine m)
  _tine_import_library(check libtine-check.so.0 Tine::tine -pthread m)
  _tine_import_library(run libtine-run.so.1)
  _tine_import_program(runner bin/runner)
  _tine_import_program(driver lib/tine/driver)
  target_compile_options(Tine::tine INTERFACE -g)
  target_include_directories(Tine::check INTERFACE "${prefix}/include/tine/check")
endfunction()

if(NOT TARGET Tine::tine)
  _tine_import()
endif()

# Tine's macros need C11, whatever the rest of the project is written in. The last -std= counts.
function(_tine_require_c11 target)
  get_target_property(standard ${target} C_STANDARD)
  if(standard MATCHES "^(90|99)$")
    set_target_properties(${target} PROPERTIES C_STANDARD 11)
  endif()
  get_target_property(options ${target} COMPILE_OPTIONS)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
  set(flags "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${configuration}} ${options}")
  if(flags MATCHES "-std=gnu(89|90|99)")
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-std=gnu11>)
  elseif(flags MATCHES "-std=(c89|c90|c99|iso9899:199)|-ansi")
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-std=c11>)
  endif()
endfunction()

# Adds to `archives` the static libraries among these and among all that they link.
function(_tine_find_archives)
  set(waiting ${ARGN})
  while(NOT "${waiting}" STREQUAL "")
    list(POP_FRONT waiting library)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" library "${library}")
    if(library IN_LIST seen)
      continue()
    endif()
    list(APPEND seen "${library}")
    if(library MATCHES "^/.*\\.a$")
      list(APPEND archives "${library}")
    elseif(library MATCHES "^[A-Za-z0-9_][A-Za-z0-9_.+:-]*$")
      # The target may be defined only later.
      set(is_archive "$<STREQUAL:$<TARGET_PROPERTY:${library},TYPE>,STATIC_LIBRARY>")
      list(APPEND archives
        "$<$<TARGET_EXISTS:${library}>:$<${is_archive}:$<TARGET_FILE:${library}>>>")
    endif()
    if(TARGET "${library}")
      get_target_property(linked ${library} INTERFACE_LINK_LIBRARIES)
      list(APPEND waiting ${linked})
    endif()
  endwhile()
  set(archives "${archives}" PARENT_SCOPE)
endfunction()

# A linker takes from an archive only what is asked for, and nothing calls a test.
function(_tine_link_archived_tests target)
  set(archives "")
  set(seen "")
  _tine_find_archives(${ARGN})
  set(wanted "${CMAKE_CURRENT_BINARY_DIR}/${target}_archived_tests.txt")
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DARCHIVES=${archives}" "-DOUTPUT=${wanted}"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/TineArchives.cmake")
  target_link_options(${target} PRIVATE "@${wanted}")
endfunction()

# Reads arg_SOURCES and arg_LIBRARIES from its caller.
function(_tine_add_module target)
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "Name the files of ${target} after SOURCES")
  endif()
  add_library(${target} MODULE ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES PREFIX "")
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} Tine::tine)
  _tine_require_c11(${target})
endfunction()

# A suite that is built by itself would run without the autouse fixtures of its conftests.
function(_tine_depend_if_served suite conftest)
  get_target_property(inner ${suite} BINARY_DIR)
  get_target_property(outer ${conftest} BINARY_DIR)
  string(FIND "${inner}/" "${outer}/" place)
  if(place EQUAL 0)
    add_dependencies(${suite} ${conftest})
  endif()
endfunction()

# tine_add_conftest(<target> SOURCES <file>... [LIBRARIES <library>...])
function(tine_add_conftest target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  _tine_add_module(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME conftest)
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${configuration}" configuration)
    set_target_properties(${target} PROPERTIES ${configuration}_POSTFIX "")
  endforeach()
  set_property(GLOBAL APPEND PROPERTY _tine_conftests ${target})
  get_property(suites GLOBAL PROPERTY _tine_suites)
  foreach(suite IN LISTS suites)
    _tine_depend_if_served(${suite} ${target})
  endforeach()
endfunction()

# tine_add_suite(<target> SOURCES <file>... [LIBRARIES <library>...] [OPTIONS <option>...]
#                [WORKING_DIRECTORY <folder>] [PROPERTIES <name> <value>...])
function(tine_add_suite target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" WORKING_DIRECTORY
    "SOURCES;LIBRARIES;OPTIONS;PROPERTIES")
  _tine_add_module(${target})
  set_property(GLOBAL APPEND PROPERTY _tine_suites ${target})
  get_property(conftests GLOBAL PROPERTY _tine_conftests)
  foreach(conftest IN LISTS conftests)
    _tine_depend_if_served(${target} ${conftest})
  endforeach()
  if(arg_LIBRARIES)
    _tine_link_archived_tests(${target} ${arg_LIBRARIES})
  endif()
  get_filename_component(folder "${arg_WORKING_DIRECTORY}" ABSOLUTE
    BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")

  # CTest lists the cases each time it starts, since a table's rows can change without a build.
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}_cases")
  file(GENERATE OUTPUT "${stem}-$<LOWER_CASE:$<CONFIG>>.cmake" CONTENT
"include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/TineCases.cmake]==])
tine_add_cases([==[${target}]==] [==[$<TARGET_FILE:${target}>]==] [==[$<TARGET_FILE:Tine::driver>]==]
  [==[${folder}]==] [==[${arg_OPTIONS}]==] [==[${arg_PROPERTIES}]==])
")
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    set(configuration "\${CTEST_CONFIGURATION_TYPE}")
  else()
    set(configuration "${CMAKE_BUILD_TYPE}")
  endif()
  file(WRITE "${stem}.cmake"
"string(TOLOWER \"${configuration}\" tine_configuration)
include(\"${stem}-\${tine_configuration}.cmake\")
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()
