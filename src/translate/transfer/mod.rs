//! Applying alignment templates to lexical forms.
