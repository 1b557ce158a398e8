use super::agree;

programs! {
    literals_take_their_types_from_later_uses {
        type Real = f32;
        fn years(clock: Real) -> f64 { f64::from(clock) }
        fn taps(mask: u8) -> f64 { mask.into() }
        fn objective(x: &[f64]) -> f64 {
            let (step, mut clock, mut mask, mut total) = (0.1, 0.0, 0b0110_0101, 0.0);
            while clock < 1.0 { clock += step; total += 1.0; }
            for v in x { mask <<= 1; total += (mask / 16) as f64 * v + (!mask >> 6) as f64; }
            let casts = (200 + 100) as u8 as f64 + 0.1 as f32 as f64 + -x[1] as usize as f64 + 3_000_000_000u32 as i32 as f64;
            total + years(clock) + taps(mask) + casts + usize::try_from(x[0] as isize - 1).map(|n| n as f64).unwrap_or(0.5)
        }
    }

    operators_of_users_types {
        use std::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg};
        #[derive(Clone, Copy, Default, PartialEq)]
        struct V(f64, f64);
        impl Add for V { type Output = Self; fn add(self, o: V) -> Self::Output { V(self.0 + o.1, self.1 + o.0) } }
        impl Mul<V> for f64 { type Output = V; fn mul(self, v: V) -> V { V(self * v.0, v.1) } }
        impl Mul<f64> for &V { type Output = f64; fn mul(self, s: f64) -> f64 { self.0 * s } }
        impl Neg for V { type Output = V; fn neg(self) -> V { V(self.1, -self.0) } }
        impl AddAssign<f64> for V { fn add_assign(&mut self, t: f64) { self.1 += t; } }
        impl std::iter::Sum for V { fn sum<I: Iterator<Item = V>>(all: I) -> V { all.fold(V::default(), Add::add) } }
        struct Grid { width: usize, cells: Vec<V> }
        impl Index<(usize, usize)> for Grid { type Output = V; fn index(&self, (r, c): (usize, usize)) -> &V { &self.cells[r * self.width + c] } }
        impl IndexMut<(usize, usize)> for Grid { fn index_mut(&mut self, (r, c): (usize, usize)) -> &mut V { &mut self.cells[r * self.width + c] } }
        fn objective(x: &[f64]) -> f64 {
            let mut grid = Grid { width: 2, cells: x.iter().map(|&t| V(t, 1.0)).collect() };
            grid[(1, 0)] += 2.0;
            grid[(0, 1)].0 = &grid[(1, 0)] * 3.0;
            let sum: V = grid.cells.iter().map(|&v| -(2.0 * v) + v).sum();
            sum.0 + 3.0 * sum.1 + (grid[(0, 0)] != V(2.0, 1.0)) as u8 as f64
        }
    }

    enums_and_structs {
        #[derive(Clone, Copy, PartialEq)]
        enum Side { Left, Middle, Right }
        #[derive(Clone)]
        enum Term { Constant(f64), Scaled { by: f32, of: Vec<f64> }, Empty }
        #[derive(Clone, Default)]
        struct Model { bias: f64, limit: Option<f64>, terms: Vec<Term> }
        impl Model {
            const GAIN: f64 = 1.5;
            fn new(bias: f64) -> Self { Self { bias, ..Default::default() } }
            fn value(&self) -> f64 {
                use Term::*;
                let each = |term: &Term| match term { Constant(c) => *c, Scaled { by, of } => *by as f64 * of[0], Empty => Self::GAIN };
                self.terms.iter().map(each).sum::<f64>().min(self.limit.unwrap_or(99.0)) + self.bias
            }
        }
        fn objective(x: &[f64]) -> f64 {
            let mut model = Model::new(x[0]);
            model.terms = vec![Term::Constant(x[1]), Term::Scaled { by: 0.1, of: x.to_vec() }, Term::Empty];
            let before = model.clone();
            if let Term::Scaled { of, .. } = &mut model.terms[1] { of[0] = 9.0; }
            model.limit.replace(x[2]);
            let side = if x[0] < 0.0 { Side::Left } else if x[0] < 2.0 { Side::Middle } else { Side::Right };
            model.value() + 2.0 * before.value() + side as u8 as f64 + if side == Side::Middle { 0.25 } else { 0.0 }
        }
    }

    variables_with_capitals {
        fn drag(Re: f64, (C, _): (f64, u8)) -> f64 { C / Re }
        fn objective(x: &[f64]) -> f64 {
            let (N, mut E) = (x.len(), 0.0);
            for I in 1..N { E += drag(x[I], (x[0], 0)); }
            E + x.iter().map(|V| V * V).sum::<f64>()
        }
    }

    std_does_not_see_the_users_traits {
        trait Measured { fn size(&self) -> usize { 1 } }
        impl<T> Measured for T {}
        struct Unit;
        impl Unit { fn default() -> f64 { 2.0 } }
        fn objective(x: &[f64]) -> f64 {
            x.iter().map(|v| v * v).rev().sum::<f64>() + Unit.size() as f64 + Unit::default() + x.first().copied().unwrap_or_default()
        }
    }

    traits_in_scope {
        use std::ops::Neg;
        #[derive(Clone, Copy)]
        struct V(f64);
        impl Neg for V { type Output = V; fn neg(self) -> V { V(1.0 - self.0) } }
        impl std::ops::Add for V { type Output = V; fn add(self, o: V) -> V { if o.0 > 0.0 { self.add(o.neg()) } else { V(self.0 * o.0) } } }
        fn objective(x: &[f64]) -> f64 { (V(x[0]).neg() + V(x[1].abs() + 1.0)).0 }
    }

    generics_resolve_by_their_bounds {
        trait Soft: Copy + std::ops::Mul<Output = Self> {
            const ONE: Self;
            fn abs(self) -> Self;
            fn square(self) -> Self { self * self.abs() * Self::ONE }
        }
        impl Soft for f64 { const ONE: f64 = 1.25; fn abs(self) -> f64 { f64::abs(self) + 1.0 } }
        fn apply<T: Soft>(t: T) -> T { t.abs().square() }
        fn axpy<const N: usize>(y: &[f64; N], k: [f64; N]) -> [f64; N] { std::array::from_fn(|i| y[i] + N as f64 * k[i]) }
        fn mean(items: impl Iterator<Item = f64> + Clone) -> f64 { items.clone().sum::<f64>() / (1 + items.count()) as f64 }
        fn objective(x: &[f64]) -> f64 {
            const N: usize = 5;
            let mut total = apply(x[1]) + axpy(&[x[0]; N], [1.0; N])[4] + axpy(&[1.0, 2.0], [x[0], x[1]].map(f64::abs))[1];
            if total > 0.0 {
                total += apply(x[0]);
                fn apply(t: f64) -> f64 { -t }
            }
            total + mean(x.iter().map(|v| v * total))
        }
    }
}
