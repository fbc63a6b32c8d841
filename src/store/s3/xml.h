// Reads the shallow XML documents with which S3 replies.
#pragma once

#include <string>
#include <vector>

#include "store/s3/message.h"

namespace sakia::s3 {

inline constexpr const char* kXmlNamespace = "http://s3.amazonaws.com/doc/2006-03-01/";

struct XmlReply {
  std::string root;  ///< Empty if the text is not a whole XML document.
  Fields children;   ///< The text of each element directly under the root.
  /// The same for each such element that has elements of its own, in order.
  std::vector<Fields> entries;
};

XmlReply ParseXml(const std::string& text);

/// The text of each element that has no elements of its own, at any depth.
Fields XmlLeaves(const std::string& text);

}  // namespace sakia::s3
