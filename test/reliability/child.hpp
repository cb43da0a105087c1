// Part of a test, in a forked process.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <functional>

#include <gtest/gtest.h>

namespace test {

// The child's expectations count. One that hangs is ended by its alarm.
inline pid_t start_child(const std::function<void()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child != 0) return child;
  alarm(200);
  EXPECT_NO_THROW(body());
  std::fflush(nullptr);
  _exit(testing::Test::HasFailure() ? 1 : 0);
}

inline testing::AssertionResult succeeds(pid_t child) {
  int status = -1;
  if (child > 0 && waitpid(child, &status, 0) == child && status == 0)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the child's status is " << status;
}

}  // namespace test
