//! Fits the nonlinear regressions of NIST's Statistical Reference Datasets, and compares with their certified values.
//!
//! Run it with `cargo run --release --example nist -- Misra1a.dat`, on one file or several. The model is the file's own
//! formula, so the derivatives are those of an interpreter. The standard deviations are the square roots of the diagonal
//! of s²(JᵀJ)⁻¹, and so test the Jacobian. It fails unless each file reaches its certified values from both starts.

mod file;
mod fit;
mod formula;
mod parser;
#[cfg(test)]
mod tests;
mod triangle;

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use file::Dataset;
use fit::{Fit, fit};

const CERTIFIED_DIGITS: f64 = 11.0;
const REQUIRED_DIGITS: f64 = 6.0;

/// How many leading digits agree.
fn digits(found: f64, certified: f64) -> f64 {
    let error = (found - certified).abs() / if certified == 0.0 { 1.0 } else { certified.abs() };
    if error < 1.0 { CERTIFIED_DIGITS.min(-error.log10()) } else { 0.0 }
}

/// Prints the fit beside the certified values, and tells whether it reaches them.
fn compare(data: &Dataset, fit: &Fit, out: &mut impl Write) -> io::Result<bool> {
    // A deviation has no more digits than the residuals, which lose those that they share with the response.
    let response = data.rows.iter().map(|row| row[0].abs()).fold(0.0, f64::max);
    let required_of_deviations = (fit.scatter / (f64::EPSILON * response)).log10().clamp(1.0, REQUIRED_DIGITS);

    let heading = |what| format!("{what:>19}{:>19}{:>8}", "certified", "digits");
    writeln!(out, "{:6}{}{}", "", heading("parameter"), heading("deviation"))?;
    let mut reaches = true;
    for ((parameter, &value), &deviation) in data.parameters.iter().zip(&fit.parameters).zip(&fit.deviations) {
        write!(out, "  {:4}", parameter.name)?;
        for (found, certified, required) in
            [(value, parameter.value, REQUIRED_DIGITS), (deviation, parameter.deviation, required_of_deviations)]
        {
            let digits = digits(found, certified);
            write!(out, "{found:>19.10e}{certified:>19.10e}{digits:>8.1}")?;
            reaches &= digits >= required;
        }
        writeln!(out)?;
    }
    Ok(reaches)
}

fn check(bytes: &[u8], out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let data = file::read(bytes).map_err(|fault| fault.to_string())?;
    let mut reaches = true;
    for start in 1..=2 {
        let values = data.parameters.iter().map(|parameter| parameter.starts[start - 1]).collect();
        let fit = fit(&data, values).ok_or(format!("the model or its derivative is not finite at start {start}"))?;
        writeln!(out, "From start {start}, in {} steps:", fit.steps)?;
        reaches &= compare(&data, &fit, out)?;
    }
    match data.open_line {
        _ if reaches => Ok(()),
        Some(line) => Err(format!("line {line}: it may be cut short, for the fit misses the certified values").into()),
        None => Err("the fit misses the certified values".into()),
    }
}

fn main() -> ExitCode {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if paths.is_empty() {
        eprintln!("usage: nist FILE...\nEach FILE is a nonlinear regression of NIST's StRD, such as Misra1a.dat.");
        return ExitCode::FAILURE;
    }
    let (mut out, mut reached) = (io::stdout(), 0);
    for path in &paths {
        let mut report = || {
            let bytes = std::fs::read(path)?;
            writeln!(out, "{}", path.display())?;
            check(&bytes, &mut out)
        };
        match report() {
            Ok(()) => reached += 1,
            Err(error) => eprintln!("nist: {}: {error}", path.display()),
        }
    }
    let summary = writeln!(out, "{reached} of {} files reach their certified values.", paths.len());
    if summary.is_ok() && reached == paths.len() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
