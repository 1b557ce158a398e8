//! Aerodynamics: the drag of a tapered wing trimmed to carry its weight.
use cotangent::Differentiable;
cotangent::differentiable_items! {
    use std::f64::consts::PI;
    use std::ops::{Add, ControlFlow, Mul, RangeInclusive, Sub};

    type Planform = fn(f64, f64) -> f64;
    const PLANFORMS: [(&str, Planform); 2] = [("tapered", tapered), ("elliptic", |eta, _| (1.0 - eta * eta).sqrt())];
    const POLAR: [[f64; 2]; 5] = [[-0.5, 0.011], [0.0, 0.006], [0.45, 0.007], [1.0, 0.012], [1.6, 0.03]];

    fn tapered(eta: f64, taper: f64) -> f64 {
        1.0 - (1.0 - taper) * eta
    }

    fn lerp<T>(a: T, b: T, t: f64) -> T
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
    {
        a + (b - a) * t
    }

    fn section_drag(lift: f64) -> f64 {
        let i = POLAR.partition_point(|row| row[0] < lift).clamp(1, POLAR.len() - 1);
        let ([x0, y0], [x1, y1]) = (POLAR[i - 1], POLAR[i]);
        lerp(y0, y1, (lift - x0) / (x1 - x0))
    }
    fn integrate(range: RangeInclusive<f64>, mut f: impl FnMut(f64) -> f64) -> f64 {
        let n = 8;
        let h = (range.end() - range.start()) / n as f64;
        h * (0..n).map(|i| f(range.start() + h * (i as f64 + 0.5))).sum::<f64>()
    }
    trait Angle {
        fn degrees(self) -> f64;
    }
    impl Angle for f64 {
        fn degrees(self) -> f64 {
            self * PI / 180.0
        }
    }

    #[derive(Differentiable)]
    struct Wing {
        name: String,
        span: f64,
        root: f64,
        taper: f64,
        twist: f64,
        shape: Planform,
    }
    impl Wing {
        fn over_span(&self, f: impl Fn(f64) -> f64) -> f64 {
            2.0 * integrate(0.0..=self.span / 2.0, |y| {
                let eta = 2.0 * y / self.span;
                self.root * (self.shape)(eta, self.taper) * f(eta)
            })
        }
        fn drag(&self, load: f64) -> Option<f64> {
            let area = self.over_span(|_| 1.0);
            let aspect = self.span.powi(2) / area;
            let lift =
                |alpha: f64, eta: f64| 2.0 * PI * (alpha - self.twist.degrees() * eta).sin() / (1.0 + 2.0 / aspect);
            let trimmed = (0..60).try_fold(0.0, |alpha, _| {
                let excess = self.over_span(|eta| lift(alpha, eta)) - load;
                if excess.abs() < 1e-12 {
                    ControlFlow::Break(alpha)
                } else {
                    ControlFlow::Continue(alpha - excess / (5.0 * area))
                }
            });
            let alpha = trimmed.break_value()?;
            let induced = load * load / (PI * aspect * area);
            (area > 0.0).then(|| induced + self.over_span(|eta| section_drag(lift(alpha, eta))))
        }
    }
    impl Wing {
        /// The bending moment at the root, in a gust of the given load factor.
        fn bending(&self, gust: Option<f64>) -> f64 {
            let mut stations = Vec::new();
            let shear = integrate(0.0..=1.0, |eta| {
                let chord = (self.shape)(eta, self.taper);
                stations.push(eta * chord);
                chord
            });
            gust.unwrap_or(1.0) * self.span * stations.drain(..).rev().sum::<f64>() / shear
        }
    }

    pub fn objective(x: &[f64]) -> f64 {
        let wings = PLANFORMS.map(|(name, shape)| Wing {
            name: name.to_string(),
            span: x[0],
            root: x[1],
            taper: x[2],
            twist: x[3],
            shape,
        });
        let drags: Vec<_> = wings.iter().map(|w| w.drag(x[4]).unwrap_or_else(|| panic!("{} stalls", w.name))).collect();
        let best = drags.iter().copied().min_by(f64::total_cmp).unwrap();
        best + 1e-3 * wings[0].bending(Some(2.5)) + 0.1 * drags.iter().product::<f64>()
    }
}
pub fn point() -> Vec<f64> {
    vec![11.0, 1.6, 0.45, 2.0, 6.5]
}
