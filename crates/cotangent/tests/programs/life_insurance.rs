//! Actuarial science: the value of a book of life policies.
pub use book::objective;
#[cotangent::differentiable]
mod book {
    use cotangent::Differentiable;
    use std::borrow::Cow;
    use std::collections::BTreeMap;
    use std::fmt::Write;
    use std::str::FromStr;

    const POLICIES: &str = "term 40 1.5\nannuity 67 0.12\nterm 55 0.8\nannuity 72 0.2";

    trait Mortality {
        const LIMIT: u32 = 100;
        fn force(&self, age: f64) -> f64;
        fn survival(&self, age: u32) -> Box<dyn Iterator<Item = f64> + '_> {
            Box::new((age..Self::LIMIT).scan(1.0, |alive, a| {
                *alive *= (-self.force(a.into())).exp();
                Some(*alive)
            }))
        }
    }
    impl<F: Fn(f64) -> f64> Mortality for F {
        fn force(&self, age: f64) -> f64 {
            self(age)
        }
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Product {
        Term,
        Annuity,
    }
    #[derive(Debug, Clone, Differentiable)]
    struct Policy {
        product: Product,
        age: u32,
        benefit: f64,
    }
    impl FromStr for Policy {
        type Err = String;
        fn from_str(line: &str) -> Result<Self, Self::Err> {
            let mut words = line.split_whitespace();
            let mut next = || words.next().ok_or_else(|| format!("short line {line:?}"));
            let product = match next()? {
                "term" => Product::Term,
                "annuity" => Product::Annuity,
                other => return Err(other.to_owned()),
            };
            let age = next()?.parse().map_err(|_| "bad age")?;
            let benefit = f64::from_str(next()?).map_err(|e| e.to_string())?;
            Ok(Policy { product, age, benefit })
        }
    }
    fn floored(rates: &[f64]) -> Cow<'_, [f64]> {
        if rates.iter().all(|r| r.is_sign_positive()) {
            rates.into()
        } else {
            rates.iter().map(|r| r.max(0.0)).collect()
        }
    }
    fn value<M: Mortality>(policy: &Policy, table: &M, rates: &[f64]) -> f64 {
        let discounts = rates.iter().chain(std::iter::repeat(&rates[rates.len() - 1])).scan(1.0, |v, r| {
            *v /= 1.0 + r;
            Some(*v)
        });
        let years = table.survival(policy.age).zip(discounts);
        let mut before = 1.0;
        policy.benefit
            * match policy.product {
                Product::Annuity => years.take_while(|(p, _)| *p > 1e-3).map(|(p, v)| p * v).sum::<f64>(),
                Product::Term => years.take(20).map(|(p, v)| (std::mem::replace(&mut before, p) - p) * v).sum(),
            }
    }
    fn commission(premium: f64) -> f64 {
        let bands = [(0.5, 0.08), (2.0, 0.05), (f64::INFINITY, 0.02)];
        let (mut paid, mut floor) = (0.0, 0.0);
        for (ceiling, rate) in bands {
            paid += rate * (premium.min(ceiling) - floor);
            if premium <= ceiling {
                break;
            }
            floor = ceiling;
        }
        paid
    }

    pub fn objective(x: &[f64]) -> f64 {
        let makeham = |age: f64| 1e-3 * x[0] + 10f64.powf(-x[1]) * (0.1 * x[2] * age).exp();
        let rates = floored(&x[3..]);
        let mut totals = BTreeMap::<_, f64>::new();
        for policy in POLICIES.lines().map(str::parse::<Policy>).filter_map(Result::ok) {
            *totals.entry(policy.product).or_default() += value(&policy, &makeham, &rates);
        }
        let mut report = String::new();
        for (product, total) in &totals {
            writeln!(report, "{product:?}: {total:>8.2}").unwrap();
        }
        assert_eq!(report.lines().count(), 2);
        totals.into_values().map(|v| v + commission(v)).fold(0.0, f64::hypot)
    }
}
pub fn point() -> Vec<f64> {
    vec![0.5, 4.4, 0.92, 0.02, -0.01, 0.035]
}
