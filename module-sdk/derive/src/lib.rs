//! The derive macros of ferrible-sdk.
//!
//! They expand to data and a few calls into the SDK, because generated code is repeated in every module that is
//! shipped to a host.

mod args;
mod attributes;
mod choices;
mod exports;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Makes a struct a module's arguments, or an option's sub-options. See the trait `Args`.
#[proc_macro_derive(Args, attributes(arg, args))]
pub fn derive_args(input: TokenStream) -> TokenStream {
    args::expand(&parse_macro_input!(input as DeriveInput)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Makes an enum an option's choices, named in snake_case or by `#[choice(rename = "..")]`.
///
/// The enum also gets `as_str()`, `Display` and `Serialize`.
#[proc_macro_derive(Choices, attributes(choice))]
pub fn derive_choices(input: TokenStream) -> TokenStream {
    choices::expand(&parse_macro_input!(input as DeriveInput)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The public functions of a file of filters or tests, for the helper process that the controller generates.
#[doc(hidden)]
#[proc_macro]
pub fn exports(input: TokenStream) -> TokenStream {
    parse_macro_input!(input with exports::expand).into()
}
