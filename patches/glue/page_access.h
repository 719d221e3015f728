// SPDX-License-Identifier: Apache-2.0
//
// Reaches members that Tesseract keeps private. Its public headers must stay as they are, which
// rules out a friend or an accessor.

#ifndef TESSOCL_GLUE_PAGE_ACCESS_H_
#define TESSOCL_GLUE_PAGE_ACCESS_H_

namespace tessocl::glue {

template <typename Tag, typename Tag::Pointer kMember>
struct Exposed {
  friend typename Tag::Pointer MemberOf(Tag /*tag*/) { return kMember; }
};

// Defines `Type& Name(Class&)`. The language checks no access in an explicit instantiation.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define TESSOCL_EXPOSE(Name, Class, member, Type)     \
  struct Name##Tag {                                  \
    using Pointer = Type Class::*;                    \
    friend Pointer MemberOf(Name##Tag tag);           \
  };                                                  \
  template struct Exposed<Name##Tag, &Class::member>; \
  inline Type& Name(Class& object) {                  \
    return object.*MemberOf(Name##Tag{});             \
  }
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGE_ACCESS_H_
