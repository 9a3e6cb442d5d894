//! `#[derive(Args)]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Expr, Result};

use crate::attributes::{Entries, as_string, doc_comment, items, json_string, unless_lean};

const STRUCT_KEYS: [&str; 6] =
    ["mutually_exclusive", "required_together", "required_one_of", "required_if", "required_by", "supports_check_mode"];

const FIELD_KEYS: [&str; 16] = [
    "default",
    "aliases",
    "choices",
    "no_log",
    "env",
    "rename",
    "flatten",
    "type",
    "elements",
    "required",
    "hidden",
    "apply_defaults",
    "removed_in_version",
    "removed_at_date",
    "removed_from_collection",
    "deprecated_aliases",
];

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(&input.ident, "Args is for structs; an enum derives Choices"));
    };
    let (mut declarations, mut docs, mut describers, mut initializers) = (vec![], vec![], vec![], vec![]);
    let (mut names, mut flattens) = (Vec::new(), false);
    for field in &data.fields {
        let ident = field.ident.as_ref().ok_or_else(|| Error::new_spanned(field, "an option needs a name"))?;
        let entries = Entries::parse(&field.attrs, "arg", &FIELD_KEYS)?;
        let name = entries.string("rename")?.unwrap_or_else(|| ident.unraw().to_string());
        let kind = &field.ty;
        declarations.push(format!("[{},{}]", json_string(&name), entries.to_json()?));
        docs.push(doc_comment(&field.attrs));
        describers.push(quote_spanned!(kind.span()=> <#kind as ::ferrible_sdk::Param>::describe));
        initializers.push(match entries.get("flatten") {
            Some(_) => quote_spanned!(kind.span()=> #ident: ::ferrible_sdk::Args::from_params(params)?),
            None => quote_spanned!(kind.span()=> #ident: ::ferrible_sdk::derived::field(params, #name)?),
        });
        flattens |= entries.get("flatten").is_some();
        names.push(name);
        let aliases = entries.get("aliases").and_then(items).unwrap_or_default();
        names.extend(aliases.into_iter().filter_map(as_string).map(|alias| alias.value()));
    }
    let rules = Entries::parse(&input.attrs, "args", &STRUCT_KEYS)?;
    check_rules(&rules, (!flattens).then_some(&names))?;

    let declaration = format!("[{},[{}]]", rules.to_json()?, declarations.join(","));
    let (ident, own_docs, field_docs) =
        (&input.ident, unless_lean(&doc_comment(&input.attrs)), unless_lean(&docs.join("\0")));
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        impl #generics ::ferrible_sdk::Args for #ident #arguments #bounds {
            const DOCS: &'static str = #own_docs;

            fn spec() -> ::ferrible_sdk::Spec {
                ::ferrible_sdk::derived::spec(#declaration, #field_docs, &[#(#describers),*])
            }

            #[allow(unused_variables)]
            fn from_params(params: &::ferrible_sdk::Map) -> ::ferrible_sdk::Result<Self> {
                ::core::result::Result::Ok(Self { #(#initializers),* })
            }
        }

        impl #generics ::ferrible_sdk::Param for #ident #arguments #bounds {
            fn describe(option: &mut ::ferrible_sdk::Opt) {
                ::ferrible_sdk::derived::describe_dict(option, <Self as ::ferrible_sdk::Args>::spec());
            }

            fn from_value(value: &::ferrible_sdk::Value) -> ::ferrible_sdk::Result<Self> {
                <Self as ::ferrible_sdk::Args>::from_params(::ferrible_sdk::derived::dict(value)?)
            }
        }
    })
}

/// A misshapen rule or a misspelt name would never apply, so both are compile errors. `names` is unknown when some
/// options come from another struct.
fn check_rules(rules: &Entries, names: Option<&Vec<String>>) -> Result<()> {
    for key in &STRUCT_KEYS[..5] {
        let Some(value) = rules.get(key) else { continue };
        let misshapen = |at: &Expr| {
            let example = match *key {
                "required_if" => r#"[("state", "present", ["a", "b"])]"#,
                "required_by" => r#"[("a", ["b", "c"])]"#,
                _ => r#"[["a", "b"]]"#,
            };
            Error::new_spanned(at, format!("expected the form {key} = {example}"))
        };
        for rule in items(value).ok_or_else(|| misshapen(value))? {
            let parts = items(rule).ok_or_else(|| misshapen(rule))?;
            let mentioned = match (*key, parts.as_slice()) {
                ("required_if", [option, _, requires] | [option, _, requires, _])
                | ("required_by", [option, requires]) => {
                    [vec![*option], items(requires).unwrap_or_else(|| vec![requires])].concat()
                }
                ("required_if" | "required_by", _) => return Err(misshapen(rule)),
                _ => parts,
            };
            for name in mentioned {
                let text = as_string(name).ok_or_else(|| misshapen(name))?.value();
                if names.is_some_and(|names| !names.contains(&text)) {
                    return Err(Error::new_spanned(name, format!("there is no option named `{text}`")));
                }
            }
        }
    }
    Ok(())
}
