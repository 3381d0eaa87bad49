//! `#[derive(Reflect)]`. The attributes are listed on `engine_core::reflect::Reflect`.

mod attributes;

use attributes::Attributes;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DataEnum, DeriveInput, Fields, ext::IdentExt, parse_macro_input};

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
    let about = attributes.about(&ident.unraw().to_string());
    let (icon, tint) = (&attributes.icon, &attributes.tint);
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        const _: () = {
            use ::engine_core::reflect as r;
            #[automatically_derived]
            #[allow(unused)]
            impl #generics r::Reflect for #ident #arguments #bounds {
                fn schema() -> r::Schema {
                    r::Schema { about: #about, icon: #icon.into(), tint: #tint.into(), ..r::Schema::of::<Self>({ #kind }) }
                }
                fn to_value(&self) -> r::Value { #to_value }
                fn from_value(value: &r::Value) -> ::core::option::Option<Self> { #from_value }
            }
        };
    })
}

fn flags() -> Bodies {
    Bodies {
        kind: quote!(r::flags::kind::<Self>()),
        to_value: quote!(r::flags::to_value(self)),
        from_value: quote!(r::flags::from_value(value)),
    }
}

fn newtype(inner: &syn::Type) -> Bodies {
    Bodies {
        kind: quote!(<#inner as r::Reflect>::schema().kind),
        to_value: quote!(r::Reflect::to_value(&self.0)),
        from_value: quote!(<#inner as r::Reflect>::from_value(value).map(Self)),
    }
}

fn structure(fields: &Fields) -> syn::Result<Bodies> {
    let (mut described, mut written, mut read) = (Vec::new(), Vec::new(), Vec::new());
    for field in fields {
        let attributes = Attributes::parse(&field.attrs)?;
        let Some(ident) = field.ident.as_ref().filter(|_| !attributes.skip) else { continue };
        let name = ident.unraw().to_string();
        described.push(attributes.field(&name, &quote!(default.#ident)));
        written.push(quote!((#name, r::Reflect::to_value(&self.#ident), r::Reflect::to_value(&default.#ident))));
        read.push(quote!(if let Some(found) = fields.read(#name) { typed.#ident = found; }));
    }
    Ok(Bodies {
        kind: quote!(let default = Self::default(); r::Kind::Struct(vec![#(#described),*])),
        to_value: quote!(let default = Self::default(); r::Value::Struct(r::Fields::sparse([#(#written),*]))),
        from_value: quote!(let fields = value.as_fields()?; let mut typed = Self::default(); #(#read)* Some(typed)),
    })
}

fn enumeration(data: &DataEnum) -> syn::Result<Bodies> {
    let (mut described, mut written, mut read) = (Vec::new(), Vec::new(), Vec::new());
    let mut number = quote!(0i64);
    for variant in &data.variants {
        let ident = &variant.ident;
        let name = ident.unraw().to_string();
        let about = Attributes::parse(&variant.attrs)?.about(&name);
        if let Some((_, explicit)) = &variant.discriminant {
            number = quote!((#explicit) as i64);
        }
        let (mut fields, mut patterns, mut pairs, mut builds) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, (field, member)) in variant.fields.iter().zip(variant.fields.members()).enumerate() {
            let attributes = Attributes::parse(&field.attrs)?;
            let key = field.ident.as_ref().map_or_else(|| index.to_string(), |ident| ident.unraw().to_string());
            let (ty, binding) = (&field.ty, format_ident!("field_{index}"));
            let default = attributes.default.as_ref().map_or_else(|| quote!(<#ty>::default()), |given| quote!(#given));
            fields.push(attributes.field(&key, &quote!({ let default: #ty = #default; default })));
            patterns.push(quote!(#member: #binding));
            pairs.push(quote!((#key, r::Reflect::to_value(#binding))));
            builds.push(quote!(#member: fields.read(#key).unwrap_or_else(|| #default)));
        }
        described.push(quote!(r::Variant { about: #about, number: #number, fields: vec![#(#fields),*] }));
        written.push(quote!(Self::#ident { #(#patterns),* } => r::Value::variant(#name, [#(#pairs),*])));
        read.push(quote!(#name => Some(Self::#ident { #(#builds),* })));
        number = quote!(#number + 1);
    }
    Ok(Bodies {
        kind: quote!(r::Kind::Enum(vec![#(#described),*])),
        to_value: quote!(match self { #(#written,)* }),
        from_value: quote!(let (name, fields) = value.as_variant()?; match name { #(#read,)* _ => None }),
    })
}
