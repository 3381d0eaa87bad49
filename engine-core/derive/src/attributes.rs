//! Reads doc comments and `#[reflect(…)]` attributes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, ExprLit, ExprRange, Ident, Lit, LitStr, Meta, ext::IdentExt, meta::ParseNestedMeta};

/// What is written above a type, a variant or a field.
#[derive(Default)]
pub struct Attributes {
    name: Option<String>,
    doc: String,
    label: String,
    formerly: Vec<String>,
    /// Statements that fill in a `hints` variable.
    hints: Vec<TokenStream>,
    pub icon: String,
    pub tint: String,
    pub default: Option<Expr>,
    pub flags: bool,
    pub one_line: bool,
    pub skip: bool,
}

impl Attributes {
    pub fn parse(attributes: &[Attribute]) -> syn::Result<Self> {
        let mut parsed = Self::default();
        for attribute in attributes {
            if attribute.path().is_ident("reflect") {
                attribute.parse_nested_meta(|meta| parsed.parse_option(&meta))?;
            } else if attribute.path().is_ident("doc")
                && let Meta::NameValue(pair) = &attribute.meta
                && let Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) = &pair.value
            {
                parsed.doc = format!("{} {}", parsed.doc, line.value().trim()).trim().to_owned();
            }
        }
        Ok(parsed)
    }

    /// Reads one item of `#[reflect(…)]`, such as `unit = "m"`.
    fn parse_option(&mut self, meta: &ParseNestedMeta) -> syn::Result<()> {
        let key = meta.path.require_ident()?;
        let text = || -> syn::Result<String> { Ok(meta.value()?.parse::<LitStr>()?.value()) };
        match key.to_string().as_str() {
            "name" => self.name = Some(text()?),
            "label" => self.label = text()?,
            "formerly" => self.formerly.push(text()?),
            "icon" => self.icon = text()?,
            "tint" => self.tint = text()?,
            "draw" => {
                let how: Ident = meta.value()?.parse()?;
                self.hints.push(quote!(hints.draw = r::Draw::#how;));
            }
            "default" => self.default = Some(meta.value()?.parse()?),
            "flags" => self.flags = true,
            "one_line" => self.one_line = true,
            "skip" => self.skip = true,
            "color" | "multiline" | "hidden" | "or_texture" => self.hints.push(quote!(hints.#key = true;)),
            "unit" | "unless" | "record" | "placeholder" => {
                let value = text()?;
                self.hints.push(quote!(hints.#key = #value.into();));
            }
            "step" => {
                let step: Expr = meta.value()?.parse()?;
                self.hints.push(quote!(hints.step = Some((#step) as f64);));
            }
            "range" => {
                let ExprRange { start, end, .. } = meta.value()?.parse()?;
                if let Some(min) = start {
                    self.hints.push(quote!(hints.min = Some((#min) as f64);));
                }
                if let Some(max) = end {
                    self.hints.push(quote!(hints.max = Some((#max) as f64);));
                }
            }
            "asset" => {
                let kind: Ident = meta.value()?.parse()?;
                self.hints.push(quote!(hints.asset = Some(::engine_core::assets::AssetKind::#kind);));
            }
            _ => return Err(meta.error("unknown reflect attribute")),
        }
        Ok(())
    }

    /// What files call the type, variant or field that the source calls `ident`.
    pub fn name(&self, ident: &Ident) -> String {
        self.name.clone().unwrap_or_else(|| ident.unraw().to_string())
    }

    /// An expression that builds an `About`.
    pub fn about(&self, name: &str) -> TokenStream {
        let Self { label, doc, formerly, .. } = self;
        quote!(r::About::new(#name, #label, #doc).formerly(&[#(#formerly),*]))
    }

    /// An expression that builds a `Field`.
    pub fn field(&self, name: &str, default: &TokenStream) -> TokenStream {
        let about = self.about(name);
        let hints = &self.hints;
        quote!({
            let mut hints = r::Hints::default();
            #(#hints)*
            r::Field::new(#about, &#default, hints)
        })
    }
}
