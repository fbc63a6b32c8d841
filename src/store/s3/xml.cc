#include "store/s3/xml.h"

#include <aws/core/utils/xml/XmlSerializer.h>

namespace sakia::s3 {
namespace {

namespace xml = Aws::Utils::Xml;

void AddLeaves(const xml::XmlNode& node, Fields& leaves) {
  if (node.FirstChild().IsNull())
    leaves[node.GetName()] = xml::DecodeEscapedXmlText(node.GetText());
  for (xml::XmlNode child = node.FirstChild(); !child.IsNull(); child = child.NextNode()) {
    AddLeaves(child, leaves);
  }
}

}  // namespace

Fields XmlLeaves(const std::string& text) {
  Fields leaves;
  const auto document = xml::XmlDocument::CreateFromXmlString(text);
  if (document.WasParseSuccessful() && !document.GetRootElement().IsNull()) {
    AddLeaves(document.GetRootElement(), leaves);
  }
  return leaves;
}

XmlReply ParseXml(const std::string& text) {
  XmlReply reply;
  const auto document = xml::XmlDocument::CreateFromXmlString(text);
  xml::XmlNode root = document.GetRootElement();
  if (!document.WasParseSuccessful() || root.IsNull()) return reply;
  reply.root = root.GetName();
  for (xml::XmlNode child = root.FirstChild(); !child.IsNull(); child = child.NextNode()) {
    Fields entry;
    for (xml::XmlNode field = child.FirstChild(); !field.IsNull(); field = field.NextNode()) {
      entry[field.GetName()] = xml::DecodeEscapedXmlText(field.GetText());
    }
    if (entry.empty()) {
      reply.children[child.GetName()] = xml::DecodeEscapedXmlText(child.GetText());
    } else {
      reply.entries.push_back(std::move(entry));
    }
  }
  return reply;
}

}  // namespace sakia::s3
