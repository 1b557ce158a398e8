//! Stores tangents and matrices. Users keep these files, so no format here may ever change.

mod fields;
mod matrices;

pub use ::serde as library;
use ::serde::de::{Error, Unexpected};
use ::serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use fields::{Array, Field, Itself, List, Unstorable};

use crate::NoTangent;

/// It is stored as `None`. A unit takes no bytes in a binary format, so a short input could claim a `Vec` of any length.
impl Serialize for NoTangent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_none()
    }
}

impl<'de> Deserialize<'de> for NoTangent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Option::<()>::deserialize(deserializer)? {
            None => Ok(NoTangent),
            Some(()) => Err(Error::invalid_value(Unexpected::Other("`Some`"), &"the `None` of a `NoTangent`")),
        }
    }
}
