//! One `evaluate` message as an eval sees it: its input, its clock and its report.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::shapes::within;

/// Every call is reported, so their number bounds the answer's size.
const MOST_RUNS: usize = 100_000_000;
const MOST_SECONDS: f64 = 3600.0;

pub type Outcome = Result<Report, String>;

pub struct Request {
    pub function: String,
    pub input: Value,
}

#[derive(Serialize)]
pub struct Report {
    output: Value,
    timings: Timings,
}

/// The nanoseconds that each call took.
pub struct Timings(Vec<u64>);

#[derive(Deserialize)]
#[serde(default)]
struct Repetition {
    min_runs: usize,
    min_seconds: f64,
}

/// Reads a value, or says at which field under `name` it is wrong.
pub fn read<T: DeserializeOwned>(name: &str, value: &Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|cause| match cause.path().iter().next() {
        Some(_) => format!("{name}.{cause}"),
        None => format!("{name}: {cause}"),
    })
}

impl Request {
    pub fn input<T: DeserializeOwned>(&self) -> Result<T, String> {
        read("input", &self.input)
    }

    /// Calls `function` as often as the input asks, and gives its last result.
    pub fn time<T>(&self, mut function: impl FnMut() -> T) -> Result<(T, Timings), String> {
        let Repetition { min_runs, min_seconds } =
            if self.input.is_object() { self.input()? } else { Repetition { min_runs: 1, min_seconds: 0.0 } };
        within("min_runs", min_runs, 0..=MOST_RUNS)?;
        within("min_seconds", min_seconds, 0.0..=MOST_SECONDS)?;
        let (mut runs, mut left) = (Vec::new(), Duration::from_secs_f64(min_seconds));
        while runs.len() < MOST_RUNS {
            let start = Instant::now();
            let result = black_box(black_box(&mut function)());
            let elapsed = start.elapsed();
            runs.push(elapsed.as_nanos() as u64);
            left = left.saturating_sub(elapsed);
            if runs.len() >= min_runs && left.is_zero() {
                return Ok((result, Timings(runs)));
            }
        }
        Err(format!("min_seconds is {min_seconds}, which takes more than the limit of {MOST_RUNS} calls"))
    }

    /// Times a function whose result is the output as it stands.
    pub fn report<T: Into<Value>>(&self, function: impl FnMut() -> T) -> Outcome {
        let (output, timings) = self.time(function)?;
        timings.report(output)
    }

    pub fn unknown_function(&self, known: &[&str]) -> Outcome {
        Err(format!("unknown function `{}`; this module has {}", self.function, known.join(", ")))
    }
}

impl Timings {
    pub fn report(self, output: impl Into<Value>) -> Outcome {
        let output = output.into();
        if has_null(&output) {
            return Err("the output holds an infinity or a NaN, which JSON cannot express".to_owned());
        }
        Ok(Report { output, timings: self })
    }
}

/// `serde_json` turns a float that is not finite into null.
fn has_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_null),
        Value::Object(fields) => fields.values().any(has_null),
        other => other.is_null(),
    }
}

impl Serialize for Timings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Timing {
            name: &'static str,
            nanoseconds: u64,
        }
        serializer.collect_seq(self.0.iter().map(|&nanoseconds| Timing { name: "evaluate", nanoseconds }))
    }
}

impl Default for Repetition {
    fn default() -> Self {
        Self { min_runs: 1, min_seconds: 1.0 }
    }
}
