//! Pharmacology: exposure under a dosing schedule, with units as newtypes.
use cotangent::Differentiable;
cotangent::differentiable_items! {
    use std::cell::{Cell, RefCell};
    use std::rc::Rc;

    macro_rules! unit {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Differentiable)]
        struct $name(f64);
        impl std::ops::AddAssign for $name { fn add_assign(&mut self, other: Self) { self.0 += other.0; } }
        impl std::ops::Mul<f64> for $name { type Output = Self; fn mul(self, k: f64) -> Self { $name(self.0 * k) } }
    )*};
}
    unit!(Milligrams, Litres);

    type Shared = Rc<RefCell<Compartment>>;

    #[derive(Default, Differentiable)]
    struct Compartment {
        amount: Milligrams,
        volume: Litres,
    }
    impl Compartment {
        fn shared(volume: f64) -> Shared {
            Rc::new(RefCell::new(Self { volume: Litres(volume), ..Default::default() }))
        }
        fn concentration(&self) -> f64 {
            self.amount.0 / self.volume.0
        }
    }
    #[derive(Differentiable)]
    struct Flow {
        from: Shared,
        to: Option<Shared>,
        law: Box<dyn Fn(f64) -> f64>,
    }
    impl Flow {
        fn new(from: &Shared, to: Option<&Shared>, law: impl Fn(f64) -> f64 + 'static) -> Self {
            Flow { from: Rc::clone(from), to: to.cloned(), law: Box::new(law) }
        }
        fn run(&self, hours: f64) {
            let moved = Milligrams((self.law)(self.from.borrow().concentration())) * hours;
            self.from.borrow_mut().amount += moved * -1.0;
            if let Some(to) = &self.to {
                to.borrow_mut().amount += moved;
            }
        }
    }
    fn linear(clearance: f64) -> impl Fn(f64) -> f64 {
        move |c| clearance * c
    }

    fn trapezoid(samples: &[(f64, f64)]) -> f64 {
        samples
            .windows(2)
            .map(|w| match w {
                [(t0, c0), (t1, c1)] => 0.5 * (c0 + c1) * (t1 - t0),
                _ => unreachable!(),
            })
            .sum()
    }
    /// Records the time spent above a threshold when it goes out of scope.
    #[derive(Differentiable)]
    struct Monitor<'a> {
        excess: f64,
        total: &'a Cell<f64>,
    }

    impl Drop for Monitor<'_> {
        fn drop(&mut self) {
            self.total.set(self.total.get() + self.excess);
        }
    }

    pub fn objective(x: &[f64]) -> f64 {
        const STEP: std::time::Duration = std::time::Duration::from_secs(900);
        let [dose, absorption, exchange, vmax, km, volume]: [f64; 6] = x.try_into().unwrap();
        let hours = STEP.as_secs_f64() / 3600.0;
        let [gut, blood, tissue] = [1.0, volume, 2.5 * volume].map(Compartment::shared);
        let flows = [
            Flow::new(&gut, Some(&blood), linear(absorption)),
            Flow::new(&blood, Some(&tissue), linear(exchange)),
            Flow::new(&tissue, Some(&blood), linear(exchange)),
            Flow::new(&blood, None, move |c| vmax * c / (km + c)),
        ];
        let peak = Cell::new(0.0_f64);
        let curve: Vec<(f64, f64)> = (0..48u32)
            .map(|step| {
                if step % 16 == 0 {
                    gut.borrow_mut().amount += Milligrams(dose);
                }
                flows.iter().for_each(|flow| flow.run(hours));
                (f64::from(step) * hours, blood.borrow().concentration())
            })
            .inspect(|&(_, c)| peak.set(peak.get().max(c)))
            .collect();
        let toxicity = Cell::new(0.0);
        for day in curve.chunks(16) {
            let mut monitor = Monitor { excess: 0.0, total: &toxicity };
            for (_, c) in day.iter().skip_while(|(_, c)| *c < 2.0) {
                monitor.excess += 0.01 * c;
            }
        }
        toxicity.into_inner() + trapezoid(&curve).ln() + peak.get().clamp(0.0, 100.0).sqrt()
    }
}
pub fn point() -> Vec<f64> {
    vec![100.0, 0.9, 3.0, 25.0, 4.0, 12.0]
}
