//! `Reflect` for the types that others are built from.

use glam::{DVec2, DVec3, DVec4, Vec2, Vec3, Vec4};

use super::{Kind, Name, Reflect, Schema, Value, Vector};
use crate::id::{AssetRef, RecordId};

/// Implements `Reflect` from a type's kind, the way to its value, and the pattern that leads back.
macro_rules! reflect {
    ($type:ty, $kind:expr, |$this:ident| $to_value:expr, $pattern:pat => $from_value:expr) => {
        impl Reflect for $type {
            fn schema() -> Schema {
                Schema::of::<Self>($kind)
            }

            fn to_value(&self) -> Value {
                let $this = self;
                $to_value
            }

            fn from_value(value: &Value) -> Option<Self> {
                if let $pattern = value { $from_value } else { None }
            }
        }
    };
}

macro_rules! reflect_integers {
    ($($type:ty),*) => {$(
        reflect!($type, Kind::Int { min: <$type>::MIN.into(), max: <$type>::MAX.into() },
            |this| Value::Int((*this).into()), Value::Int(int) => (*int).try_into().ok());
    )*};
}

macro_rules! reflect_vectors {
    ($($type:ty: $len:literal),*) => {$(
        reflect!($type, Kind::Vector($len), |this| Value::Vector(Vector::new(this.as_ref())),
            Value::Vector(vector) => (vector.len() == $len).then(|| <$type>::from_slice(vector)));
    )*};
}

macro_rules! reflect_doubles {
    ($($type:ty: $len:literal),*) => {$(
        reflect!($type, Kind::Doubles($len), |this| Value::Doubles(this.to_array().into()),
            Value::Doubles(doubles) => (doubles.len() == $len).then(|| <$type>::from_slice(doubles)));
    )*};
}

reflect_integers!(i8, i16, i32, u8, u16, u32);
reflect_vectors!(Vec2: 2, Vec3: 3, Vec4: 4);
reflect_doubles!(DVec2: 2, DVec3: 3, DVec4: 4);
reflect!(i64, Kind::Int { min: i64::MIN, max: i64::MAX }, |this| Value::Int(*this), Value::Int(int) => Some(*int));
reflect!(bool, Kind::Bool, |this| Value::Bool(*this), Value::Bool(on) => Some(*on));
reflect!(f32, Kind::Float, |this| Value::Float(*this), Value::Float(float) => Some(*float));
reflect!(f64, Kind::Double, |this| Value::Double(*this), Value::Double(double) => Some(*double));
reflect!(String, Kind::Text, |this| Value::Text(this.into()), Value::Text(text) => Some(text.to_string()));
reflect!(Name, Kind::Text, |this| Value::Text(this.clone()), Value::Text(text) => Some(text.clone()));
reflect!(RecordId, Kind::Record, |this| Value::Record(*this), Value::Record(id) => Some(*id));
reflect!(AssetRef, Kind::Asset, |this| Value::Asset(this.clone()), Value::Asset(asset) => Some(asset.clone()));

reflect!(super::Ron, Kind::Raw, |this| Value::Raw(this.0.clone()), Value::Raw(text) => Some(Self(text.clone())));

impl<T: Reflect> Reflect for Option<T> {
    fn schema() -> Schema {
        Schema::of::<Self>(Kind::Option(Box::new(T::schema())))
    }

    fn to_value(&self) -> Value {
        Value::Option(self.as_ref().map(|inner| inner.to_value().into()))
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Option(None) => Some(None),
            Value::Option(Some(inner)) => T::from_value(inner).map(Some),
            _ => None,
        }
    }
}

impl<T: Reflect> Reflect for Vec<T> {
    fn schema() -> Schema {
        Schema::of::<Self>(Kind::List(Box::new(T::schema())))
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        Some(items.iter().map(|item| T::from_value(item).unwrap_or_default()).collect())
    }
}
