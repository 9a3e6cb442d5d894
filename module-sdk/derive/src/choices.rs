//! `#[derive(Choices)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Result};

use crate::attributes::{Entries, doc_comment, unless_lean};

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let Data::Enum(data) = &input.data else {
        return Err(Error::new_spanned(&input.ident, "Choices is for enums; a struct derives Args"));
    };
    let (mut variants, mut names, mut docs) = (vec![], vec![], vec![]);
    for variant in &data.variants {
        if !variant.fields.is_empty() {
            return Err(Error::new_spanned(&variant.fields, "a choice can't hold data"));
        }
        let renamed = Entries::parse(&variant.attrs, "choice", &["rename"])?.string("rename")?;
        let name = renamed.unwrap_or_else(|| snake_case(&variant.ident.to_string()));
        let doc = doc_comment(&variant.attrs);
        if !doc.is_empty() {
            docs.push(format!("`{name}`: {doc}"));
        }
        variants.push(&variant.ident);
        names.push(name);
    }
    let (ident, docs) = (&input.ident, unless_lean(&docs.join("\n\n")));
    Ok(quote! {
        impl #ident {
            /// The name that a playbook writes.
            pub fn as_str(&self) -> &'static str {
                match self { #(Self::#variants => #names),* }
            }
        }

        impl ::ferrible_sdk::Param for #ident {
            fn describe(option: &mut ::ferrible_sdk::Opt) {
                ::ferrible_sdk::derived::describe_choices(option, &[#(#names),*], #docs);
            }

            fn from_value(value: &::ferrible_sdk::Value) -> ::ferrible_sdk::Result<Self> {
                match value.as_str() {
                    #(::core::option::Option::Some(#names) => ::core::result::Result::Ok(Self::#variants),)*
                    _ => ::core::result::Result::Err(::ferrible_sdk::derived::mismatch("one of its choices", value)),
                }
            }
        }

        impl ::core::fmt::Display for #ident {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl ::ferrible_sdk::serde::Serialize for #ident {
            fn serialize<S: ::ferrible_sdk::serde::Serializer>(&self, to: S) -> ::core::result::Result<S::Ok, S::Error> {
                to.serialize_str(self.as_str())
            }
        }
    })
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for c in name.chars() {
        if c.is_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.extend(c.to_lowercase());
    }
    snake
}
