//! Plain data: lexical forms and alignment templates.
