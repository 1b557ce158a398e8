//! The sample is a straight line in disguise, so its values have closed forms: `b1` is `exp(0.8)`, with a deviation of
//! `b1 √(0.9 × 0.7)`, and `b2` is 0.8, with a deviation of `√(0.9 / 5)`.

use crate::file::Line;
use crate::{check, parser};

const SAMPLE: &str = "\
Dataset Name:  Sample

Data:          1 Response
               1 Predictor

Model:         Miscellaneous Class
               2 Parameters (b1 and b2)

               two = 2E0
               y = log[b1] +
                   b2*x / two  +  e

          Starting values                  Certified Values

        Start 1     Start 2           Parameter     Standard Deviation
  b1 =   10          2             2.2255409285E+00  1.7664683488E+00
  b2 =   -1          1             8.0000000000E-01  4.2426406871E-01

Residual Sum of Squares:                    1.8000000000E+00
Number of Observations:                             4

Data:   y        x
      0.5E0      0
      2.5E0      2
      1.5E0      4
      3.5E0      0.6E1
";

fn outcome(bytes: &[u8]) -> Result<String, String> {
    let mut out = Vec::new();
    check(bytes, &mut out).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(out).unwrap())
}

#[test]
fn the_sample_reaches_its_values_however_it_is_saved() {
    let clean = outcome(SAMPLE.as_bytes()).unwrap();
    assert!(clean.contains("8.0000000000e-1    8.0000000000e-1    11.0"), "{clean}");
    for saved in [
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace('\n', " \t\n\n"),
        SAMPLE.replace(' ', "\t"),
        SAMPLE.trim_end().into(),
        format!("\u{feff}{SAMPLE}"),
    ] {
        assert_eq!(outcome(saved.as_bytes()).as_ref(), Ok(&clean), "{saved:?}");
    }
    assert_eq!(outcome(&[b"\xb5 in Latin-1\n", SAMPLE.as_bytes()].concat()), Ok(clean));
}

#[test]
fn a_fault_names_its_line_and_cause() {
    for (right, wrong, message) in [
        ("b2*x", "b3*x", "line 11: `b3` is not a parameter"),
        ("[b1]", "[b1)", "line 10: expected `]`, but found `)`"),
        ("/ two", "two", "line 11: expected `+ e`, but found `two`"),
        ("  +  e", "", "line 11: the model must end with"),
        ("b2*x", &"(".repeat(9999), "line 11: the model has more than 500 symbols"),
        ("-1     ", "", "line 17: expected 4 numbers"),
        ("2.5E0", "2,5", "line 24: expected a number such as 1.5E-3, but found `2,5`"),
        ("2.5E0", "NaN", "line 24: expected a number"),
        ("      1.5E0      4\n", "", "line 25: the data end after 3 observations, but line 20 says 4"),
        ("Sample", "S\0", "line 1: it has a zero byte"),
        ("=   10", "=  -10", "the model or its derivative is not finite at start 1"),
        ("8.0000000000E-01", "8.0001E-01", "the fit misses"),
        ("4.2426406871E-01", "4.2427E-01", "the fit misses"),
    ] {
        let error = outcome(SAMPLE.replace(right, wrong).as_bytes()).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_names_a_line() {
    for length in 0..SAMPLE.trim_end().len() {
        let error = outcome(&SAMPLE.as_bytes()[..length]).unwrap_err();
        assert!(error.starts_with("line "), "{error}");
    }
}

#[test]
fn operators_bind_as_in_fortran() {
    for (formula, value) in [
        ("-x**2", -9.0),
        ("2**x**2", 512.0),
        ("2**-1*x", 1.5),
        ("12/x/2 - 1 - .5E+1", -4.0),
        ("sqrt(x*x)**2", 9.0),
        ("4*arctan[1]/pi + cos(0) + sin(0) + tan(0) + exp(0)", 3.0),
    ] {
        let text = &format!("{formula} = 0 + e");
        let residual = parser::residual(&[Line { number: 1, text }], &[], &["x"]).unwrap();
        assert_eq!(residual.value(&[], &[3.0]), value, "{formula}");
    }
}
