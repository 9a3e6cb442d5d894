//! `exports!`: the table of a filter or test file's public functions.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, FnArg, Ident, Item, ItemFn, LitStr, Pat, Result, ReturnType, Token, Type, Visibility};

/// Reads `crate_name, "path/of/its/root.rs"`.
pub fn expand(input: ParseStream<'_>) -> Result<TokenStream> {
    let (krate, _, path): (Ident, Token![,], LitStr) = (input.parse()?, input.parse()?, input.parse()?);
    let source = std::fs::read_to_string(path.value()).map_err(|error| Error::new_spanned(&path, error))?;
    let mut functions = Vec::new();
    for item in syn::parse_file(&source)?.items {
        let Item::Fn(function) = item else { continue };
        if matches!(function.vis, Visibility::Public(_)) {
            functions.push(export(&krate, &function)?);
        }
    }
    Ok(quote!(&[#(#functions),*]))
}

fn export(krate: &Ident, function: &ItemFn) -> Result<TokenStream> {
    let ident = &function.sig.ident;
    let name = ident.unraw().to_string();
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for input in &function.sig.inputs {
        let unnamed = || Error::new_spanned(input, format!("each parameter of `{name}` needs a plain name"));
        let FnArg::Typed(typed) = input else { return Err(unnamed()) };
        let Pat::Ident(pattern) = &*typed.pat else { return Err(unnamed()) };
        let parameter = pattern.ident.unraw().to_string();
        arguments.push(match *typed.ty {
            Type::Reference(_) => quote!(arguments.borrowed(#parameter, &mut None)?),
            _ => quote!(arguments.owned(#parameter)?),
        });
        parameters.push(parameter);
    }
    let question_mark = returns_result(&function.sig.output).then(|| quote!(?));
    Ok(quote! {
        ::ferrible_sdk::plugin::Function {
            name: #name,
            parameters: &[#(#parameters),*],
            call: |arguments| ::ferrible_sdk::plugin::answer(::#krate::#ident(#(#arguments),*) #question_mark),
        }
    })
}

fn returns_result(output: &ReturnType) -> bool {
    let ReturnType::Type(_, returned) = output else { return false };
    let Type::Path(returned) = &**returned else { return false };
    returned.path.segments.last().is_some_and(|last| last.ident.to_string().ends_with("Result"))
}
