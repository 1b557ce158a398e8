//! Climate: a zonal energy balance in single precision, driven from double precision.
pub use model::objective;
#[cotangent::differentiable]
mod model {
    use self::grid::{BANDS, Field};
    use cotangent::Differentiable;
    use std::sync::LazyLock;

    type Real = f32;

    mod grid {
        use super::Real;
        use cotangent::Differentiable;
        pub const BANDS: usize = 6;
        #[derive(Clone, Differentiable)]
        pub struct Field<T = Real>(pub Vec<T>);
        impl<T> FromIterator<T> for Field<T> {
            fn from_iter<I: IntoIterator<Item = T>>(iter: I) -> Self {
                Self(Vec::from_iter(iter))
            }
        }
        impl<T: Copy> Field<T> {
            pub fn zip_with<U>(&self, other: &Self, f: impl Fn(T, T) -> U) -> Field<U> {
                self.0.iter().zip(&other.0).map(|(&a, &b)| f(a, b)).collect()
            }
        }
        impl Field {
            pub fn mean(&self) -> Real {
                let weights: Field = (0..BANDS).map(latitude).map(Real::cos).collect();
                self.zip_with(&weights, std::ops::Mul::mul).0.iter().sum::<Real>() / weights.0.iter().sum::<Real>()
            }
        }
        pub fn latitude(band: usize) -> Real {
            ((band as Real + 0.5) * 90.0 / BANDS as Real).to_radians()
        }
    }
    static SUNLIGHT: LazyLock<Vec<Real>> = LazyLock::new(|| {
        (0..BANDS).map(|b| 340.0 * (1.0 - 0.241 * (3.0 * grid::latitude(b).sin().powi(2) - 1.0))).collect()
    });
    #[derive(Debug, Clone, Copy, Differentiable)]
    struct Planet {
        emission: (Real, Real),
        transport: Real,
        ice: Real,
        forcing: Real,
    }
    const EARTH: Planet = Planet { emission: (204.0, 2.17), transport: 3.8, ice: 0.62, forcing: 0.0 };
    impl Planet {
        fn albedo(&self, t: Real) -> Real {
            match t {
                ..-60.0 => self.ice,
                t if t > 60.0 => 0.3,
                _ => 0.3 + (self.ice - 0.3) * 0.5 * (1.0 - ((t + 10.0) / 15.0).tanh()),
            }
        }
        fn relax(&self, now: &Field) -> Field {
            let Self { emission: (a, b), transport, forcing, .. } = *self;
            let mean = now.mean();
            now.zip_with(&grid::Field(SUNLIGHT.clone()), |t, sun| {
                (sun * (1.0 - self.albedo(t)) + forcing - a + transport * mean) / (b + transport)
            })
        }
    }
    #[derive(Debug, Clone, Copy, PartialEq, Differentiable)]
    enum Gas {
        CarbonDioxide(Real),
        Methane { ppb: Real },
        Aerosol,
    }

    impl Gas {
        fn forcing(&self) -> Real {
            const METHANE_1750: Real = 722.0;
            match self {
                Gas::CarbonDioxide(ratio) => 5.35 * ratio.ln(),
                Gas::Methane { ppb } => 0.036 * (ppb.sqrt() - METHANE_1750.sqrt()),
                Gas::Aerosol => -0.9,
            }
        }
    }

    fn spread(field: &Field) -> Real {
        let (low, high) = field.0.iter().fold((Real::MAX, Real::MIN), |(low, high), &t| (low.min(t), high.max(t)));
        let mut steps = field.0.windows(2).map(|w| (w[1] - w[0]).abs()).peekable();
        let first = steps.peek().copied().unwrap_or_default();
        (high - low) / (1.0 + first + steps.last().unwrap_or(0.0))
    }

    pub fn objective(x: &[f64]) -> f64 {
        let p: Vec<Real> = x.iter().map(|&v| v as _).collect();
        let gases = [Gas::CarbonDioxide(p[2]), Gas::Methane { ppb: 1200.0 * p[2] }, Gas::Aerosol];
        let planet = Planet { transport: p[0], ice: p[1], forcing: gases.iter().map(Gas::forcing).sum(), ..EARTH };
        let start = grid::Field(vec![10.0 * p[3]; BANDS]);
        let end = std::iter::successors(Some(start), |t| Some(planet.relax(t))).nth(6).unwrap();
        let contrast = end.0.first().zip(end.0.last()).map(|(equator, pole)| equator - pole);
        f64::from(end.mean() + spread(&end)) + 0.1 * contrast.unwrap() as f64
    }
}
pub fn point() -> Vec<f64> {
    vec![3.6, 0.6, 1.5, 1.2]
}
