//! Reads attributes, and writes their values as JSON.

use std::fmt::Write;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Error, Expr, ExprLit, Lit, LitStr, Meta, Result, Token, UnOp, parse_quote};

/// The `key` and `key = value` entries of an attribute. A bare key has the value `true`.
pub struct Entries(Vec<(String, Expr)>);

impl Entries {
    pub fn parse(attributes: &[Attribute], name: &str, known: &[&str]) -> Result<Self> {
        let mut entries = Self(Vec::new());
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
            attribute.parse_nested_meta(|meta| {
                let key = meta.path.require_ident()?.to_string();
                if !known.contains(&key.as_str()) {
                    return Err(meta.error(format!("unknown key `{key}`; #[{name}] takes {}", known.join(", "))));
                }
                if entries.get(&key).is_some() {
                    return Err(meta.error(format!("`{key}` is given twice")));
                }
                let value = if meta.input.peek(Token![=]) { meta.value()?.parse()? } else { parse_quote!(true) };
                entries.0.push((key, value));
                Ok(())
            })?;
        }
        Ok(entries)
    }

    pub fn get(&self, key: &str) -> Option<&Expr> {
        self.0.iter().find_map(|(known, value)| (known == key).then_some(value))
    }

    pub fn string(&self, key: &str) -> Result<Option<String>> {
        let read =
            |value| as_string(value).map(LitStr::value).ok_or_else(|| Error::new_spanned(value, "expected a string"));
        self.get(key).map(read).transpose()
    }

    /// A JSON object of all entries but `rename`.
    pub fn to_json(&self) -> Result<String> {
        let members = self.0.iter().filter(|(key, _)| key != "rename");
        let members = members.map(|(key, value)| Ok(format!("\"{key}\":{}", json(value)?)));
        Ok(format!("{{{}}}", members.collect::<Result<Vec<_>>>()?.join(",")))
    }
}

pub fn as_string(value: &Expr) -> Option<&LitStr> {
    match value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text),
        _ => None,
    }
}

/// The items of an array or a tuple.
pub fn items(value: &Expr) -> Option<Vec<&Expr>> {
    match value {
        Expr::Array(array) => Some(array.elems.iter().collect()),
        Expr::Tuple(tuple) => Some(tuple.elems.iter().collect()),
        _ => None,
    }
}

fn json(value: &Expr) -> Result<String> {
    if let Some(items) = items(value) {
        return Ok(format!("[{}]", items.into_iter().map(json).collect::<Result<Vec<_>>>()?.join(",")));
    }
    match value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Ok(json_string(&text.value())),
        Expr::Lit(ExprLit { lit: Lit::Bool(truth), .. }) => Ok(truth.value.to_string()),
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => Ok(number.base10_digits().to_owned()),
        Expr::Lit(ExprLit { lit: Lit::Float(number), .. }) => Ok(format!("{:?}", number.base10_parse::<f64>()?)),
        Expr::Unary(negated) if matches!(negated.op, UnOp::Neg(_)) => Ok(format!("-{}", json(&negated.expr)?)),
        Expr::Block(block) if block.block.stmts.is_empty() => Ok("{}".to_owned()),
        Expr::Group(group) => json(&group.expr),
        _ => Err(Error::new_spanned(
            value,
            "expected a value as a playbook would give it: 80, true, \"present\" or [\"a\"]",
        )),
    }
}

pub fn json_string(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        if c < ' ' || c == '"' || c == '\\' {
            let _ = write!(out, "\\u{:04x}", u32::from(c));
        } else {
            out.push(c);
        }
    }
    out + "\""
}

/// The doc comment, without the space that follows each `///`.
pub fn doc_comment(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => as_string(&pair.value).map(LitStr::value),
        _ => None,
    });
    lines.map(|line| line.strip_prefix(' ').unwrap_or(&line).to_owned()).collect::<Vec<_>>().join("\n")
}

/// An expression for documentation, which a lean build leaves out.
pub fn unless_lean(docs: &str) -> TokenStream {
    quote!(const { if ::ferrible_sdk::derived::WITH_DOCS { #docs } else { "" } })
}
