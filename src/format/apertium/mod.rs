//! Apertium's streams and transfer files, and the text form of templates.
