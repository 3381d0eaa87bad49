//! `#[derive(Reflect)]`. The attributes are listed on `engine_core::reflect::Reflect`.
//!
//! In the generated code, `r` is the module `engine_core::reflect`.

mod attributes;

use attributes::Attributes;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DataEnum, DeriveInput, Fields, parse_macro_input};

/// Describes a struct or an enum with a schema, and converts it to and from a `Value`.
#[proc_macro_derive(Reflect, attributes(reflect))]
pub fn derive_reflect(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    expand(&input).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The bodies of the trait's three methods.
struct Bodies {
    kind: TokenStream,
    to_value: TokenStream,
    from_value: TokenStream,
}

fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let attributes = Attributes::parse(&input.attrs)?;
    let Bodies { kind, to_value, from_value } = match &input.data {
        _ if attributes.flags => flags(),
        Data::Struct(data) => match &data.fields {
            Fields::Unnamed(inner) if inner.unnamed.len() == 1 => newtype(&inner.unnamed[0].ty),
            Fields::Unnamed(_) => return Err(syn::Error::new_spanned(input, "give this struct's fields names")),
            fields => structure(fields)?,
        },
        Data::Enum(data) => enumeration(data)?,
        Data::Union(_) => return Err(syn::Error::new_spanned(input, "a union cannot be reflected")),
    };
    let ident = &input.ident;
    let about = attributes.about(&attributes.name(ident));
    let icon = &attributes.icon;
    let tint = &attributes.tint;
    let is_one_line = attributes.one_line;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        const _: () = {
            use ::engine_core::reflect as r;
            #[automatically_derived]
            #[allow(unused)]
            impl #generics r::Reflect for #ident #arguments #bounds {
                fn schema() -> r::Schema {
                    let plain = r::Schema::of::<Self>({ #kind });
                    r::Schema { about: #about, icon: #icon.into(), tint: #tint.into(), is_one_line: #is_one_line, ..plain }
                }
                fn to_value(&self) -> r::Value { #to_value }
                fn from_value(value: &r::Value) -> ::core::option::Option<Self> { #from_value }
            }
        };
    })
}

/// A `bitflags` type.
fn flags() -> Bodies {
    Bodies {
        kind: quote!(r::flags::kind::<Self>()),
        to_value: quote!(r::flags::to_value(self)),
        from_value: quote!(r::flags::from_value(value)),
    }
}

/// A struct of one unnamed field, which is stored as that field is.
fn newtype(inner: &syn::Type) -> Bodies {
    Bodies {
        kind: quote!(<#inner as r::Reflect>::schema().kind),
        to_value: quote!(r::Reflect::to_value(&self.0)),
        from_value: quote!(<#inner as r::Reflect>::from_value(value).map(Self)),
    }
}

/// A struct of named fields. Their defaults are those of `Self::default()`.
fn structure(fields: &Fields) -> syn::Result<Bodies> {
    let mut descriptions = Vec::new();
    let mut written = Vec::new();
    let mut read = Vec::new();
    for field in fields {
        let attributes = Attributes::parse(&field.attrs)?;
        if attributes.skip {
            continue;
        }
        let Some(ident) = &field.ident else { continue };
        let name = attributes.name(ident);
        descriptions.push(attributes.field(&name, &quote!(default.#ident)));
        written.push(quote!((#name, r::Reflect::to_value(&self.#ident), r::Reflect::to_value(&default.#ident))));
        read.push(quote!(if let Some(found) = fields.read(#name) { typed.#ident = found; }));
    }
    Ok(Bodies {
        kind: quote!(let default = Self::default(); r::Kind::Struct(vec![#(#descriptions),*])),
        to_value: quote!(let default = Self::default(); r::Value::Struct(r::Fields::sparse([#(#written),*]))),
        from_value: quote!(let fields = value.as_fields()?; let mut typed = Self::default(); #(#read)* Some(typed)),
    })
}

/// The code for a variant's fields. Each list has one item for each field.
#[derive(Default)]
struct VariantFields {
    schemas: Vec<TokenStream>,
    /// Binds the field in a `match` arm.
    patterns: Vec<TokenStream>,
    /// Pairs the field's name with the value of that binding.
    to_values: Vec<TokenStream>,
    /// Initialises the field from a `fields` variable.
    from_values: Vec<TokenStream>,
}

fn variant_fields(fields: &Fields) -> syn::Result<VariantFields> {
    let mut code = VariantFields::default();
    for (index, (field, member)) in fields.iter().zip(fields.members()).enumerate() {
        let attributes = Attributes::parse(&field.attrs)?;
        let key = match &field.ident {
            Some(ident) => attributes.name(ident),
            None => index.to_string(),
        };
        let ty = &field.ty;
        let binding = format_ident!("field_{index}");
        let default = match &attributes.default {
            Some(given) => quote!(#given),
            None => quote!(<#ty>::default()),
        };
        code.schemas.push(attributes.field(&key, &quote!({ let default: #ty = #default; default })));
        code.patterns.push(quote!(#member: #binding));
        code.to_values.push(quote!((#key, r::Reflect::to_value(#binding))));
        code.from_values.push(quote!(#member: fields.read(#key).unwrap_or_else(|| #default)));
    }
    Ok(code)
}

fn enumeration(data: &DataEnum) -> syn::Result<Bodies> {
    let mut descriptions = Vec::new();
    let mut written = Vec::new();
    let mut read = Vec::new();
    // As in Rust, a variant with no discriminant takes the one before it plus one.
    let mut number = quote!(0i64);
    for variant in &data.variants {
        let ident = &variant.ident;
        let attributes = Attributes::parse(&variant.attrs)?;
        let name = attributes.name(ident);
        let about = attributes.about(&name);
        if let Some((_, explicit)) = &variant.discriminant {
            number = quote!((#explicit) as i64);
        }
        let VariantFields { schemas, patterns, to_values, from_values } = variant_fields(&variant.fields)?;
        descriptions.push(quote!(r::Variant { about: #about, number: #number, fields: vec![#(#schemas),*] }));
        written.push(quote!(Self::#ident { #(#patterns),* } => r::Value::variant(#name, [#(#to_values),*])));
        read.push(quote!(#name => Some(Self::#ident { #(#from_values),* })));
        number = quote!(#number + 1);
    }
    Ok(Bodies {
        kind: quote!(r::Kind::Enum(vec![#(#descriptions),*])),
        to_value: quote!(match self { #(#written,)* }),
        from_value: quote!(let (name, fields) = value.as_variant()?; match name { #(#read,)* _ => None }),
    })
}
