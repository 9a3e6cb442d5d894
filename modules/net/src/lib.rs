//! The built-in modules that speak to the network, and the HTTP client that other modules share.

mod get_url;
pub mod http;
mod uri;
mod wait_for;

use ferrible_sdk::Definition;

/// The modules of the small binary, which speaks only plain HTTP.
pub fn modules() -> Vec<Definition> {
    vec![uri::definition(), wait_for::definition()]
}

/// The modules of the large binary. Only this function refers to TLS, so the linker leaves it out of the small one.
pub fn extra_modules() -> Vec<Definition> {
    http::enable_tls();
    vec![get_url::definition(), uri::definition()]
}
