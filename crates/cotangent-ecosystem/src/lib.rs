//! Tests and benchmarks of cotangent with other crates' types. They are apart so that the examples build quickly.

/// Storing a tangent with a field that serde cannot store is an error, though deriving it is not.
///
/// ```compile_fail,E0080
/// #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
/// struct Key;
///
/// #[derive(cotangent::Differentiable)]
/// struct Keyed(std::collections::BTreeMap<Key, f64>);
///
/// serde_json::to_string(&KeyedTangent::default()).unwrap();
/// ```
#[cfg(doctest)]
struct Unstorable;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/linear-algebra.md")]
struct LinearAlgebra;
