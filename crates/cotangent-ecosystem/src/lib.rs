//! Tests and benchmarks of cotangent with other crates' types. They are apart so that the examples build quickly.
