//! The lines that a report blames. Each `// here` marks one, with what is expected there.

use cotangent::{CheckReport, Differentiable, HazardKind, check_derivatives, differentiable, no_derivative};

use crate::assert_says;

/// Holds the hazards to the marks in this file from the line `first` to the caller's.
#[track_caller]
fn assert_marked(first: u32, checked: Result<CheckReport, CheckReport>, kind: HazardKind) {
    let (Ok(report) | Err(report)) = checked;
    let lines = (1..std::panic::Location::caller().line()).zip(include_str!("hazards.rs").lines()).skip(first as usize);
    let marked: Vec<_> =
        lines.filter_map(|(line, text)| Some(format!("{line} {}", text.split_once("// here ")?.1))).collect();
    let mut hazards = report.hazards().to_vec();
    hazards.sort_by_key(|hazard| hazard.line);
    let found: Vec<_> =
        hazards.iter().map(|hazard| format!("{} {} {}", hazard.line, hazard.operation, hazard.count)).collect();
    assert_eq!(found, marked, "{report}");
    assert!(hazards.iter().all(|hazard| hazard.kind == kind && hazard.file.ends_with("hazards.rs")), "{report}");
}

#[test]
fn equalities() {
    let first = line!();
    #[derive(Clone, Copy, PartialEq, Differentiable)]
    struct Metres(f64);
    #[differentiable]
    impl std::ops::Neg for Metres {
        type Output = Metres;
        fn neg(self) -> Metres {
            if self.0 == 0.0 { self } else { Metres(-self.0) } // here == 1
        }
    }
    #[differentiable]
    fn same<T: PartialEq>(a: T, b: T) -> bool {
        a == b // here == 1
    }
    #[differentiable]
    fn function(x: f64, y: f64) -> f64 {
        let (constant, mut ties) = (2.0_f64.sqrt(), 0);
        for _ in 0..3 {
            ties += u8::from(0.0 != x); // here != 3
        }
        ties += u8::from(x * x + 1.0 <= 1.0); // here <= 1
        ties += u8::from(y > 2.0); // here > 1
        ties += u8::from(y.partial_cmp(&2.0).is_some()); // here partial_cmp 1
        ties += u8::from(x.total_cmp(&0.0).is_eq()); // here total_cmp 1
        ties += u8::from(y == 3.0 || y >= 1.0 && constant == 2.0_f64.sqrt() && same(x, 0.0));
        ties += u8::from(Metres(y) == Metres(2.0)); // here == 1
        (-Metres(x)).0 + f64::from(ties)
    }
    assert_marked(first, check_derivatives!(function, 0.0, 2.0), HazardKind::Equality);
}

#[test]
fn equalities_inside_std() {
    let first = line!();
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let a = x.contains(&0.0); // here == 1
        let b = x.iter().filter(|v| *v == &1.0).count(); // here == 2
        if a && b > 0 { x[0] } else { x[1] }
    }
    assert_marked(first, check_derivatives!(function, &[0.0, 1.0, 1.0]), HazardKind::Equality);
}

#[test]
fn patterns() {
    let first = line!();
    #[differentiable]
    fn function(x: f64, y: f64) -> f64 {
        let mut sum = match x {
            1.0 => 0.0,
            0.0 | 3.0 => y, // here match 1
            other => other,
        };
        sum += match &(y, Some(x)) {
            (5.0, _) | (_, Some(0.0)) => 1.0, // here match 1
            (a, _) => *a,
        };
        sum += match y {
            ..1.0 => 0.0,
            inside @ 1.0..3.0 if inside > 0.0 => inside,
            _ => 0.0,
        };
        if let 2.0..=4.0 = y {
            sum += 1.0;
        }
        sum + f64::from(matches!(x, 0.0..1.0)) // here match 1
    }
    assert_marked(first, check_derivatives!(function, 0.0, 2.5), HazardKind::Equality);
    let report = check_derivatives!(|x: f64| if let 0.0 = x { 0.0 } else { x }, 0.0).unwrap_err();
    assert_says(&report, &[&format!("hazards.rs:{}: `match`", line!() - 1)]);
}

#[test]
fn watching_a_pattern_leaves_its_meaning_alone() {
    #[derive(Differentiable)]
    struct Sample {
        level: f32,
        values: Vec<f64>,
    }
    #[differentiable]
    fn function(x: f64) -> f64 {
        const UNIT: f64 = 1.0;
        let mut pair = (x, Some(-1.0));
        if let whole @ (_, Some(-1.0)) = &mut pair {
            whole.0 *= 3.0;
        }
        if let (first, Some(-1.0 | f64::INFINITY)) = &mut pair {
            *first /= UNIT;
        }
        match (Sample { level: 0.0, values: vec![pair.0, x] }, x) {
            (Sample { level: 1.0, .. }, _) | (_, UNIT) => 0.0,
            (Sample { level: 0.0, mut values }, _) => match &mut values[..] {
                [0.0, rest @ ..] => rest[0],
                [first, ..] if matches!(Sample { level: 2.0, values: vec![] }, Sample { level: 2.0, .. }) => *first,
                _ => x,
            },
            _ => x,
        }
    }
    assert_eq!(cotangent::gradient!(function, 2.0), 3.0);
    assert_eq!(check_derivatives!(function, 2.0).unwrap().hazards(), []);
}

#[test]
fn kinks() {
    let first = line!();
    #[differentiable]
    fn function(x: f64, y: f64) -> f64 {
        let mut sum = y.abs() + y.max(x) + (y + 0.5).floor() + x.trunc();
        sum += x.abs(); // here abs 1
        sum += f64::abs(x); // here abs 1
        sum += (x * x).max(0.0); // here max 1
        sum += 2.0_f64.min(y); // here min 1
        sum += y.clamp(0.0, 2.0); // here clamp 1
        sum += [x, y, y].into_iter().fold(-1.0, f64::max); // here max 1
        sum += y.floor(); // here floor 1
        sum += (y + 0.5).round(); // here round 1
        sum += y % 1.0; // here rem 1
        sum += x.hypot(x); // here hypot 1
        sum + (y as usize) as f64 // here as 1
    }
    assert_marked(first, check_derivatives!(function, 0.0, 2.0), HazardKind::Kink);
}

#[test]
fn absorbed_infinities() {
    let first = line!();
    #[differentiable]
    fn function(x: f64) -> f64 {
        let mut unused = [x + 1.0, 1.0 / x]; // here div 1
        unused[0] /= 0.0; // here div 1
        x.sqrt().powi(2) + unused.len() as f64 // here sqrt 1
    }
    let checked = check_derivatives!(function, 0.0);
    assert!(checked.is_err());
    assert_marked(first, checked, HazardKind::Infinity);
}

#[test]
fn a_slope_of_either_side_or_between_passes_at_a_kink() {
    let kinks = |x: f64| check_derivatives!(|x: f64| [x.abs(), x.max(0.0), x.clamp(0.0, 1.0), x.floor()], x);
    assert_eq!(kinks(0.0).unwrap().hazards().len(), 4);
    assert_eq!(kinks(1e-9).unwrap().hazards(), []);
    assert_eq!(kinks(1.0 - 1e-9).unwrap().hazards(), []);
    check_derivatives!(|x: f64| if x > 0.0 { x } else { 0.0 }, 0.0).unwrap();
    check_derivatives!(|x: f64| if x == 0.0 { 2.0 * x } else { x.abs() }, 0.0).unwrap_err();
}

#[test]
fn a_cut_is_named() {
    #[no_derivative]
    fn frozen(x: f64) -> f64 {
        x
    }
    let report = check_derivatives!(|x: f64| x * frozen(x), 3.0).unwrap_err();
    assert_says(&report, &[&format!("hazards.rs:{}: `#[no_derivative]` drops", line!() - 1)]);
    assert_eq!(check_derivatives!(|x: f64| x * frozen(2.0), 3.0).unwrap().hazards(), []);
}

/// The first derivative of this softplus is right at 0, and the second is 0 where it should be ¼.
#[test]
fn a_kink_under_a_nested_derivative_is_named_once() {
    let first = line!();
    #[differentiable]
    fn softplus(x: f64) -> f64 {
        let tail = (-x.abs()).exp().ln_1p(); // here abs 1
        x.max(0.0) + tail // here max 1
    }
    check_derivatives!(|x: f64| cotangent::gradient!(softplus, x), 0.3).unwrap();
    let checked = check_derivatives!(|x: f64| cotangent::derivative!(softplus, x), 0.0);
    assert_says(checked.as_ref().unwrap_err(), &["finite differences  0.25 "]);
    assert_marked(first, checked, HazardKind::Kink);
}
