//! Derivatives on their way out: to files through serde, and to faer.

mod matrices;
mod other_crates;
mod tangents;
mod to_faer;

use std::fmt::Debug;

use cotangent::{SparseMatrix, differentiable, sparse_jacobian};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Its Jacobian is 4 × 3, with two empty rows.
#[differentiable]
fn uneven(x: &[f64]) -> [f64; 4] {
    [1.0, x[0] * x[2], 5.0 * x[1] + x[2], 2.0]
}

fn uneven_jacobian(x: [f64; 3]) -> SparseMatrix {
    sparse_jacobian!(|x: &[f64]| uneven(x), &x)
}

/// Users keep what they store, so `json` must never change. The value must also survive a format without names.
#[track_caller]
fn assert_stored_as<T: Serialize + DeserializeOwned + Debug>(value: T, json: &str) {
    assert_eq!(serde_json::to_string(&value).unwrap(), json);
    let bytes = postcard::to_allocvec(&value).unwrap();
    for read in [serde_json::from_str::<T>(json).unwrap(), postcard::from_bytes(&bytes).unwrap()] {
        assert_eq!(format!("{read:?}"), format!("{value:?}"));
    }
    assert!((0..bytes.len()).all(|length| postcard::from_bytes::<T>(&bytes[..length]).is_err()));
}

#[track_caller]
fn assert_refused<T: DeserializeOwned + Debug>(json: &str, cause: &str) {
    let message = serde_json::from_str::<T>(json).unwrap_err().to_string();
    assert!(message.contains(cause), "`{message}` does not say `{cause}`");
}
