//! Seismology: locating an earthquake from arrival times, with robust statistics.
pub use locate::objective;

/// A small generator of picking noise.
struct Noise(u64);
impl Noise {
    fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }
}
#[cotangent::differentiable]
mod locate {
    use super::Noise;
    use cotangent::Differentiable;
    use std::iter::Sum;

    macro_rules! square {
        ($e:expr) => {{
            let v = $e;
            v * v
        }};
    }

    #[derive(Debug, Clone, Copy, Differentiable)]
    struct Site {
        lat: f64,
        lon: f64,
    }
    impl Site {
        const RADIUS: f64 = 6_371.;
        const fn at(lat: f64, lon: f64) -> Site {
            Site { lat, lon }
        }
        fn distance(&self, to: &Site) -> f64 {
            fn haversine(degrees: f64) -> f64 {
                square!((degrees.to_radians() / 2.).sin())
            }
            let cosines: f64 = [self, to].iter().map(|s| s.lat.to_radians().cos()).product();
            2. * Self::RADIUS * (haversine(to.lat - self.lat) + cosines * haversine(to.lon - self.lon)).sqrt().asin()
        }
    }
    static STATIONS: &[(Site, f32)] = &[
        (Site::at(35.1, 139.2), 9.5),
        (Site::at(36.0, 140.1), 12.25),
        (Site::at(35.7, 138.6), 17.0),
        (Site::at(34.8, 140.3), 15.5),
        (Site::at(36.4, 139.3), 18.0),
    ];

    #[derive(Clone, Copy)]
    enum Phase {
        P,
        S,
    }
    impl Phase {
        fn slowness(self) -> f64 {
            match self {
                Phase::P => 1.0,
                Phase::S => 3f64.sqrt(),
            }
        }
    }
    trait Statistic: Default {
        type Output;
        fn push(&mut self, value: f64);
        fn finish(self) -> Self::Output;
    }

    #[derive(Default, Differentiable)]
    struct Welford {
        n: usize,
        mean: f64,
        m2: f64,
    }
    impl Statistic for Welford {
        type Output = (f64, f64);
        fn push(&mut self, value: f64) {
            self.n += 1;
            let d = value - self.mean;
            self.mean += d / self.n as f64;
            self.m2 += d * (value - self.mean);
        }
        fn finish(self) -> (f64, f64) {
            (self.mean, self.m2 / (self.n - 1) as f64)
        }
    }
    #[derive(Default, Differentiable)]
    struct Median(Vec<f64>);
    impl Statistic for Median {
        type Output = f64;
        fn push(&mut self, value: f64) {
            self.0.push(value.abs())
        }
        fn finish(mut self) -> f64 {
            let mid = self.0.len() / 2;
            *self.0.select_nth_unstable_by(mid, f64::total_cmp).1
        }
    }
    fn summarise<'a, S: Statistic>(values: impl IntoIterator<Item = &'a f64>) -> S::Output {
        let mut statistic = S::default();
        values.into_iter().for_each(|&v| statistic.push(v));
        statistic.finish()
    }
    pub fn objective(x: &[f64]) -> f64 {
        let source = Site::at(x[0], x[1]);
        let mut noise = Noise(7);
        let mut residuals = Vec::with_capacity(2 * STATIONS.len());
        for (site, pick) in STATIONS {
            for phase in [Phase::P, Phase::S] {
                let seen = *pick as f64 * phase.slowness() + 0.2 * noise.uniform();
                residuals.push(seen - source.distance(site).hypot(x[2]) * phase.slowness() / x[3]);
            }
        }
        residuals.retain(|r| r.is_finite());
        let (mean, variance) = summarise::<Welford>(&residuals);
        residuals.iter_mut().for_each(|r| *r -= mean);
        let scale = summarise::<Median>(&residuals);
        variance.ln() + f64::sum(residuals.iter().map(|r| square!(r / scale).ln_1p()))
    }
}
pub fn point() -> Vec<f64> {
    vec![35.45, 139.7, 14.0, 6.1]
}
