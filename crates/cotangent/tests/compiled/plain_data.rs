//! Data without a derivative: cut parameters and fields, text, and constants beside variables.

use cotangent::__private::{take_direct_run, without_sweeps};
use cotangent::{differentiable, gradient};

use crate::{assert_close, check, differences, point};

#[differentiable(compiled)]
mod fit {
    pub struct Data {
        pub name: String,
        pub rows: Vec<Vec<f64>>,
        pub weight: f64,
    }

    fn term(w: &[f64], #[no_derivative] data: &Data, at: usize) -> f64 {
        data.rows[at].iter().zip(w).map(|(a, w)| a * w).sum::<f64>().sin() * data.weight
    }

    pub fn loss(w: &[f64], #[no_derivative] data: &Data) -> f64 {
        (0..data.rows.len()).map(|at| term(w, data, at)).sum()
    }

    #[derive(cotangent::Differentiable)]
    pub struct Target {
        pub values: Vec<f64>,
    }

    pub fn overlap(x: &[f64], #[no_derivative] target: &Target) -> f64 {
        x.iter().zip(&target.values).map(|(a, b)| a * b).sum()
    }

    pub fn with_itself(x: &[f64]) -> f64 {
        overlap(x, &Target { values: x.to_vec() })
    }
}

#[test]
fn a_cut_struct_with_nested_buffers_enters_with_no_tape() {
    let (data, w) = (fit::Data { name: "a".into(), rows: vec![point(3), vec![1.0, 2.0, 3.0]], weight: 2.0 }, point(3));
    take_direct_run();
    assert_close(&gradient!(|w| fit::loss(w, &data), &w), &differences(|w| fit::loss(w, &data), &w), 1e-6);
    assert!(take_direct_run());
    assert_close(&gradient!(|w| 1.0 + fit::loss(w, &data), &w), &differences(|w| fit::loss(w, &data), &w), 1e-6);
    assert_eq!(data.name, "a");
}

#[test]
fn a_cut_struct_drops_the_derivative_that_it_is_given() {
    let x = vec![2.0, 3.0];
    assert_eq!(gradient!(fit::with_itself, &x), x);
    let (d_x, d_target) = gradient!(|x, target| fit::overlap(x, target), &x, &fit::Target { values: vec![5.0, 7.0] });
    assert_eq!((d_x, d_target.values), (vec![5.0, 7.0], vec![0.0, 0.0]));
}

#[test]
fn an_element_of_a_cut_field_is_stored_among_numbers() {
    #[derive(cotangent::Differentiable)]
    struct Grid {
        #[no_derivative]
        knots: Vec<f64>,
        scale: f64,
    }
    #[differentiable]
    fn filled(grid: &Grid) -> f64 {
        let mut a = [grid.scale; 2];
        a[0] = grid.knots[1];
        a[0] * a[1]
    }
    without_sweeps(&mut || assert_eq!(gradient!(filled, &Grid { knots: vec![1.0, 4.0], scale: 2.0 }).scale, 4.0));
}

#[test]
fn a_constant_beside_a_variable_is_what_its_callee_needs() {
    const RATE: f64 = 0.5;
    fn before(rate: impl Into<f64>, count: usize) -> f64 {
        rate.into() * count as f64
    }
    fn after(count: usize, rate: impl Into<f64>) -> f64 {
        before(rate, count)
    }
    fn times<T: std::ops::Mul<Output = T>>(a: T, b: T) -> T {
        a * b
    }
    #[differentiable]
    fn scaled(x: f64, count: usize) -> f64 {
        let more = 3;
        times(RATE, x) * before(RATE, count) + times(x, RATE) * after(count, RATE) + x * before(RATE, more + count)
    }
    assert_eq!(gradient!(|x| scaled(x, 2), 1.0), 3.5);
}

#[differentiable(compiled)]
mod queued {
    use std::collections::VecDeque;

    const VERBOSE: bool = false;

    fn root(t: f64) -> Result<f64, &'static str> {
        if t > 0.5 { Ok(t.sqrt()) } else { Err("too small") }
    }

    pub fn delayed(x: &[f64]) -> f64 {
        let (mut pipe, mut level) = (VecDeque::from([0.0, 1.0]), 0.5);
        for v in x {
            pipe.push_back(v * level);
            pipe.push_front(level * root(*v).unwrap_or(0.25));
            level += pipe.pop_front().unwrap() * pipe[0];
            if VERBOSE {
                println!("{level:.3} {}", pipe.len());
            }
        }
        let mut rest: Vec<f64> = pipe.iter().copied().collect();
        rest.sort_unstable_by(f64::total_cmp);
        level + rest[3] * rest[4]
    }
}

#[test]
fn queues_text_and_unstable_sorts() {
    check!(queued::delayed, point(5));
}

mod beside_another_queue {
    use cotangent::{Tier, differentiable, explain, gradient};

    mod collections {
        pub use std::collections::LinkedList as VecDeque;
    }

    #[differentiable]
    fn counted(x: f64) -> f64 {
        let mut all = collections::VecDeque::new();
        all.push_back(1u8);
        x * all.len() as f64
    }

    #[test]
    fn the_audit_tells_them_apart() {
        assert_eq!(explain!(counted).tier(), Tier::General);
        assert!(explain!(counted).reason().unwrap().contains("rustc finds"));
        assert_eq!(gradient!(counted, 2.0), 1.0);
    }
}
