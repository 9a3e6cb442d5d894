//! Settings, each declared once.
