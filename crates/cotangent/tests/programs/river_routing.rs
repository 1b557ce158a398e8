//! Hydrology: a storm routed through a chain of reaches, scored against a gauge.
use cotangent::{Differentiable, differentiable};
use std::collections::VecDeque;
use std::error::Error;
use std::fmt;

static RAIN: [f64; 8] = [0.0, 4.0, 11.5, 7.0, 2.5, 0.3, 0.0, 0.0];
const GAUGE: &str = "0.1, 0.4, 1.2, 2.5, 3.0, 2.6, 1.9, 1.1";

#[derive(Debug, Differentiable)]
enum SetupError {
    Negative { name: &'static str, value: f64 },
    Missing,
}
#[differentiable]
impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Negative { name, value } => write!(f, "{name} is {value:.3}"),
            Self::Missing => f.write_str("too few parameters"),
        }
    }
}
#[differentiable]
impl Error for SetupError {}

#[differentiable]
trait Reach {
    fn step(&mut self, inflow: f64) -> f64;
    fn stored(&self) -> f64 {
        0.0
    }
}
#[derive(Default, Differentiable)]
struct Reservoir {
    storage: f64,
    rate: f64,
    exponent: Option<f64>,
}
#[differentiable]
impl Reservoir {
    fn rate(mut self, rate: impl Into<f64>) -> Self {
        self.rate = rate.into();
        self
    }
    fn exponent(self, exponent: f64) -> Self {
        Self { exponent: Some(exponent), ..self }
    }
    fn build(self) -> Result<Box<dyn Reach>, SetupError> {
        if self.rate < 0.0 {
            return Err(SetupError::Negative { name: "rate", value: self.rate });
        }
        Ok(Box::new(self))
    }
}
#[differentiable]
impl Reach for Reservoir {
    fn step(&mut self, inflow: f64) -> f64 {
        self.storage += inflow;
        let out = (self.rate * self.exponent.map_or(self.storage, |m| self.storage.powf(m))).min(self.storage);
        self.storage -= out;
        out
    }
    fn stored(&self) -> f64 {
        self.storage
    }
}
#[derive(Differentiable)]
struct Lag(VecDeque<f64>);
#[differentiable]
impl Reach for Lag {
    fn step(&mut self, inflow: f64) -> f64 {
        self.0.push_back(inflow);
        self.0.pop_front().unwrap_or_default()
    }
}
#[differentiable]
fn misfit(x: &[f64]) -> Result<f64, Box<dyn Error>> {
    let &[runoff, fast, slow, exponent, base] = x else {
        return Err(SetupError::Missing.into());
    };
    let observed = GAUGE.split(',').map(|s| s.trim().parse::<f64>()).collect::<Result<Vec<_>, _>>()?;
    let mut river = [
        Reservoir::default().rate(fast).build()?,
        Box::new(Lag(VecDeque::from([base; 1]))),
        Reservoir::default().rate(slow).exponent(exponent).build()?,
    ];
    let mut error = 0.0;
    for (rain, seen) in RAIN.iter().zip(&observed) {
        let flow = river.iter_mut().fold(rain * runoff + base, |q, reach| reach.step(q));
        error += (flow - seen).powi(2);
    }
    let left: f64 = river.iter().map(|r| r.stored()).sum();
    Ok(error + 0.01 * left)
}
#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    misfit(x).unwrap_or_else(|e| panic!("bad catchment: {e}"))
}
pub fn point() -> Vec<f64> {
    vec![0.55, 0.6, 0.35, 1.2, 0.15]
}
