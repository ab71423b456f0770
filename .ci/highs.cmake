# CI gives HiGHS only small models, and -O1 compiles it in little more than half the time.
include("${CMAKE_CURRENT_LIST_DIR}/../.cargo/unity.cmake")
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG" CACHE STRING "")
