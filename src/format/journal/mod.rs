//! The file that holds review work.
