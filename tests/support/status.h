// gtest assertions on arrow::Status and arrow::Result.
#pragma once

#include <string>
#include <utility>

#include <arrow/result.h>
#include <arrow/status.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sakia/error.h"

namespace sakia::test {

inline arrow::Status StatusOf(const arrow::Status& status) { return status; }

template <typename T>
arrow::Status StatusOf(const arrow::Result<T>& result) {
  return result.status();
}

template <typename Outcome>
testing::AssertionResult Succeeded(const Outcome& outcome) {
  if (outcome.ok()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << StatusOf(outcome).message();
}

/// For `EXPECT_THAT(outcome, FailsWith(ErrorKind::kConfig, "part of the message"))`.
MATCHER_P2(FailsWith, kind, text, "") {  // NOLINT: gmock's macro defines the names.
  const arrow::Status status = StatusOf(arg);
  *result_listener << "kind " << static_cast<int>(KindOf(status)) << ", " << status.ToString();
  return !status.ok() && KindOf(status) == kind && status.message().contains(text);
}

}  // namespace sakia::test

#define ASSERT_OK(outcome) ASSERT_TRUE(::sakia::test::Succeeded(outcome))
#define EXPECT_OK(outcome) EXPECT_TRUE(::sakia::test::Succeeded(outcome))

/// `ASSERT_OK_AND_ASSIGN(auto store, OpenStore(...))` declares `store`, or ends the test.
#define ASSERT_OK_AND_ASSIGN(target, result) \
  SAKIA_ASSERT_OK_AND_ASSIGN(ARROW_ASSIGN_OR_RAISE_NAME(result_, __LINE__), target, result)

// NOLINTBEGIN(bugprone-macro-parentheses): `name` and `target` are declarations.
#define SAKIA_ASSERT_OK_AND_ASSIGN(name, target, result) \
  auto name = (result);                                  \
  ASSERT_OK(name);                                       \
  target = std::move(name).ValueUnsafe()
// NOLINTEND(bugprone-macro-parentheses)
