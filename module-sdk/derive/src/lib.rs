//! The derive macros of ferrible-sdk.
