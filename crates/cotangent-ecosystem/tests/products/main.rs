//! Rules for other crates' matrices, and the probes that find them.

mod namesakes;
